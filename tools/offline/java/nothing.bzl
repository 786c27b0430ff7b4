"""Lets Bazel's Java packages load. Nothing here builds with them."""

def nothing(name, **_kwargs):
    native.filegroup(name = name)
