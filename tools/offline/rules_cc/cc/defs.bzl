"""What Bazel's Java packages load of rules_cc."""

def cc_library(**_kwargs):
    pass
