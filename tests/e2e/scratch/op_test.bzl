"""The scratch package's test rule."""

load("//rules/private:python.bzl", "python_test")

def op_test(name, **kwargs):
    python_test(name = name, srcs = ["run_op.py"], imports = ["scratch"], module = "run_op", **kwargs)
