"""The module extension behind the default toolchain."""

load("//rules/private:repositories.bzl", "default_python")

def _opcov_impl(mctx):
    default_python()
    return mctx.extension_metadata(reproducible = True)

opcov = module_extension(
    implementation = _opcov_impl,
    doc = "Declares the host's Python and the locked wheels. rules_opcov calls it itself.",
)
