"""The repository behind the default toolchain."""

load(":pip.bzl", "find_python", "install")

visibility("//...")

def _python_packages_impl(rctx):
    install(rctx, find_python(rctx), rctx.attr.lock)
    rctx.file("BUILD.bazel", 'exports_files(["python", "site"])\n')

python_packages = repository_rule(
    implementation = _python_packages_impl,
    doc = "The host's interpreter, as `:python`, and a lock installed for it, as `:site`.",
    attrs = {"lock": attr.label(doc = "A requirements file with hashes.", mandatory = True)},
    configure = True,
)

def default_python():
    """Declares `@opcov_python`."""
    python_packages(name = "opcov_python", lock = Label("//tools/requirements:runtime.txt"))

# buildifier: disable=unnamed-macro
def opcov_repositories():
    """Sets rules_opcov up in a `WORKSPACE` file. `MODULE.bazel` needs no such call.

    It registers the default toolchain: the host's Python, with the locked wheels installed by pip.
    """
    default_python()
    native.register_toolchains(str(Label("//rules:default_toolchain")))
