"""The platform that sources are read for."""

visibility("//...")

MachineInfo = provider(doc = "A platform's CPU and system.", fields = {"triple": "As in `aarch64-linux`."})

# Bazel gives this repository the same canonical name everywhere, so it needs no `bazel_dep`.
_PLATFORMS_REPO = "@@platforms"  # buildifier: disable=canonical-repository

_CONSTRAINTS = [_PLATFORMS_REPO + "//cpu:" + name for name in ("aarch64", "armv7", "riscv64", "s390x", "x86_32", "x86_64")] + [
    _PLATFORMS_REPO + "//os:" + name
    for name in ("android", "ios", "linux", "osx", "windows")
]

def _machine_impl(ctx):
    held = [each for each in ctx.attr._constraints if ctx.target_platform_has_constraint(each[platform_common.ConstraintValueInfo])]
    return [MachineInfo(triple = "-".join([each.label.name for each in held]))]

machine = rule(
    implementation = _machine_impl,
    doc = "Tells the CPU and the system of its own configuration.",
    attrs = {"_constraints": attr.label_list(default = _CONSTRAINTS)},
)

_PLATFORMS = "//command_line_option:platforms"

def _to_platform_impl(settings, attr):
    return {_PLATFORMS: [attr.platform] if attr.platform else settings[_PLATFORMS]}

to_platform = transition(implementation = _to_platform_impl, inputs = [_PLATFORMS], outputs = [_PLATFORMS])
