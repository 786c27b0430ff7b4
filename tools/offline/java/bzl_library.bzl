"""What Bazel's Java packages load of bazel_skylib."""

load("//:nothing.bzl", "nothing")

bzl_library = nothing
