"""What Bazel's Java packages load of rules_cc."""

load("//:nothing.bzl", "nothing")

cc_library = nothing
