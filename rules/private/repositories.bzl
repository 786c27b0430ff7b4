"""The repository behind the default toolchain."""

load(":pip.bzl", "find_python", "install")

visibility("//...")

PYTHON_ATTRS = {
    "interpreter": attr.label(
        doc = "Python 3.10 or later with pip, as a file that exists before the build, such as " +
              "rules_python's `@python_3_12_host//:python`. By default, the host's.",
    ),
    "wheels": attr.label(
        doc = "A folder that holds the locked wheels, whose hashes are still checked. " +
              "By default, pip fetches them from your package index.",
    ),
}

def _python_packages_impl(rctx):
    python = find_python(rctx, given = rctx.attr.interpreter)
    install(rctx, python, rctx.attr.lock, rctx.attr.wheels, rctx.attr.optional)
    rctx.file("BUILD.bazel", 'exports_files(["python", "site"])\n')

python_packages = repository_rule(
    implementation = _python_packages_impl,
    doc = "An interpreter, as `:python`, and a lock installed for it, as `:site`.",
    attrs = PYTHON_ATTRS | {
        "lock": attr.label(doc = "A requirements file with hashes.", mandatory = True),
        "optional": attr.label(doc = "Another, whose packages are installed if they can be."),
    },
    configure = True,
)

def default_python(interpreter = None, wheels = None):
    """Declares `@opcov_python`."""
    python_packages(
        name = "opcov_python",
        interpreter = interpreter,
        lock = Label("//tools/requirements:runtime.txt"),
        optional = Label("//tools/requirements:formats.txt"),
        wheels = wheels,
    )

# buildifier: disable=unnamed-macro
def opcov_repositories(interpreter = None, wheels = None):
    """Sets rules_opcov up in a `WORKSPACE` file. `MODULE.bazel` needs no such call.

    It registers the default toolchain: a Python interpreter, with the locked wheels installed by pip.

    Args:
      interpreter: The label of the interpreter, as for `opcov.python`.
      wheels: The label of a folder of wheels, as for `opcov.python`.
    """
    default_python(interpreter, wheels)
    native.register_toolchains(str(Label("//rules:default_toolchain")))
