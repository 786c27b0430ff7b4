"""Finds the constraints of the machine that Bazel runs on."""

_OS = {"linux": "linux", "mac os x": "osx"}
_CPU = {"aarch64": "aarch64", "amd64": "x86_64", "arm64": "aarch64", "x86_64": "x86_64"}

def _host_platform_impl(rctx):
    found = {"cpu": _CPU.get(rctx.os.arch), "os": _OS.get(rctx.os.name)}
    constraints = ["@platforms//%s:%s" % pair for pair in found.items() if pair[1]]
    rctx.file("BUILD.bazel")
    rctx.file("constraints.bzl", "HOST_CONSTRAINTS = %r\n" % constraints)

host_platform = repository_rule(implementation = _host_platform_impl)
