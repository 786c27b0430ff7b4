"""What Bazel's Java packages load of rules_python."""

load("//:nothing.bzl", "nothing")

py_binary = nothing
py_test = nothing
