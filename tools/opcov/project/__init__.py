"""opcov.toml: a BUILD file for people with no Bazel, in the same words."""
