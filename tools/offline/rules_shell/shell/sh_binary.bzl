"""Lets the packages of `@bazel_tools` load. Nothing here runs their scripts as binaries."""

def sh_binary(name, srcs = [], visibility = None, **_kwargs):
    native.filegroup(name = name, srcs = srcs, visibility = visibility)
