workspace(name = "rules_opcov")

load("//rules:defs.bzl", "opcov_repositories")

opcov_repositories()

# Everything below is for developing rules_opcov.

load("//tools/dev:repositories.bzl", "dev_repositories")

dev_repositories()

# Stand-ins for what Bazel would download: see tools/offline/README.md.
[local_repository(
    name = name,
    path = "tools/offline/" + name,
) for name in [
    "remote_coverage_tools",
    "rules_cc",
    "rules_shell",
]]

[local_repository(
    name = name,
    path = "tools/offline/java",
) for name in [
    "bazel_skylib",
    "rules_python",
]]
