"""The module extension behind the default toolchain."""

load("//rules/private:repositories.bzl", "PYTHON_ATTRS", "default_python")

def _opcov_impl(mctx):
    tags = [tag for module in mctx.modules if module.is_root for tag in module.tags.python]
    if len(tags) > 1:
        fail("MODULE.bazel has %d `opcov.python` tags. Join them into one." % len(tags))
    if tags:
        default_python(tags[0].interpreter, tags[0].wheels)
    else:
        default_python()
    return mctx.extension_metadata(reproducible = True)

opcov = module_extension(
    implementation = _opcov_impl,
    doc = """Sets up the default toolchain. You need it only to change that toolchain's Python.

```starlark
opcov = use_extension("@rules_opcov//rules:extensions.bzl", "opcov")
opcov.python(wheels = "//third_party:wheels")
```
""",
    tag_classes = {
        "python": tag_class(
            doc = "Where the interpreter and the wheels come from. Only the root module's tag counts.",
            attrs = PYTHON_ATTRS,
        ),
    },
)
