"""The toolchain: the interpreter and the packages that `opcov` runs with."""

visibility("//...")

TOOLCHAIN_TYPE = Label("//rules:toolchain_type")

def _opcov_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(
        interpreter = ctx.file.interpreter,
        site_packages = ctx.files.site_packages,
        files = depset([ctx.file.interpreter] + ctx.files.files + ctx.files.site_packages),
    )]

opcov_toolchain = rule(
    implementation = _opcov_toolchain_impl,
    doc = """A Python interpreter and packages for `opcov`, in place of the host's.

Register it with a `toolchain` target of type `@rules_opcov//rules:toolchain_type`.
""",
    attrs = {
        "files": attr.label_list(
            doc = "Whatever else the interpreter needs to run, such as its standard library.",
            allow_files = True,
        ),
        "interpreter": attr.label(
            doc = "Python 3.10 or later.",
            allow_single_file = True,
            mandatory = True,
        ),
        "site_packages": attr.label_list(
            doc = "Folders to import from, which hold absl-py, bazel-runfiles and protobuf.",
            allow_files = True,
            mandatory = True,
        ),
    },
)
