"""The repositories behind the default toolchain."""

load(":pip.bzl", "download", "find_python", "install")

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

_LOCK_ATTRS = {
    "lock": attr.label(doc = "A requirements file with hashes.", mandatory = True),
    "optional": attr.label(doc = "Another, whose packages are taken if they can be."),
}

def _locked_wheels_impl(rctx):
    # A vendored copy is to serve a machine that has its Python in another place.
    python = find_python(rctx, given = rctx.attr.interpreter, watch = False)
    download(rctx, python, rctx.attr.lock)
    download(rctx, python, rctx.attr.optional, optional = True)
    rctx.file("BUILD.bazel", 'exports_files(["wheels"])\n')

_locked_wheels = repository_rule(
    implementation = _locked_wheels_impl,
    doc = "A lock's wheels, as `:wheels`. `bazel vendor` copies these, and no `configure` repository.",
    attrs = _LOCK_ATTRS | {"interpreter": PYTHON_ATTRS["interpreter"]},
)

def _python_packages_impl(rctx):
    python = find_python(rctx, given = rctx.attr.interpreter)
    install(rctx, python, rctx.attr.lock, rctx.attr.wheels, rctx.attr.optional, rctx.attr.downloaded)
    rctx.file("BUILD.bazel", 'exports_files(["python", "site"])\n')

python_packages = repository_rule(
    implementation = _python_packages_impl,
    doc = "An interpreter, as `:python`, and a lock installed for it, as `:site`.",
    attrs = PYTHON_ATTRS | _LOCK_ATTRS | {
        "downloaded": attr.label(doc = "A folder of wheels to try before the package index."),
    },
    configure = True,
)

def default_python(interpreter = None, wheels = None):
    """Declares `@opcov_python` and, unless the user has the wheels, `@opcov_wheels`.

    Args:
      interpreter: As for `opcov.python`.
      wheels: As for `opcov.python`.
    """
    shared = {
        "interpreter": interpreter,
        "lock": Label("//tools/requirements:runtime.txt"),
        "optional": Label("//tools/requirements:formats.txt"),
    }
    if not wheels:
        _locked_wheels(name = "opcov_wheels", **shared)
    downloaded = None if wheels else "@opcov_wheels//:wheels"
    python_packages(name = "opcov_python", wheels = wheels, downloaded = downloaded, **shared)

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
