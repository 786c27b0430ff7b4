"""What only the tests and `//docs:coverage` need. A project that uses the rules fetches none of it."""

load("//rules/private:pip.bzl", "find_python", "install", "pip", "run")
load("//rules/private:repositories.bzl", "python_packages")

def _wheel_files_impl(rctx):
    rctx.file("requirements.txt", "%s --hash=sha256:%s\n" % (rctx.attr.requirement, rctx.attr.sha256))
    pip(rctx, find_python(rctx), [
        "download",
        "--dest=download",
        "--platform=" + rctx.attr.platform,
        "--python-version=" + rctx.attr.python_version,
        "--requirement=requirements.txt",
    ])

    # Bazel 7 knows an archive by its extension, and a wheel's is not among them.
    rctx.symlink(rctx.path("download").readdir(watch = "no")[0], "wheel.zip")
    rctx.extract("wheel.zip", watch_archive = "no")
    rctx.delete("wheel.zip")
    rctx.delete("download")
    rctx.symlink(rctx.attr.build_file, "BUILD.bazel")

_wheel_files = repository_rule(
    implementation = _wheel_files_impl,
    doc = "The files in one wheel, as data. It is the same wheel on every host.",
    attrs = {
        "build_file": attr.label(doc = "The repository's BUILD file.", mandatory = True),
        "platform": attr.string(doc = "The wheel's platform tag.", mandatory = True),
        "python_version": attr.string(doc = "A Python version that it fits.", mandatory = True),
        "requirement": attr.string(doc = "Its name and version.", mandatory = True),
        "sha256": attr.string(doc = "Its hash.", mandatory = True),
    },
)

def _onnx_backends_impl(rctx):
    # onnxruntime needs a newer Python than opcov does.
    python = find_python(rctx, prefer = (3, 11))
    install(rctx, python, Label("//tools/requirements:onnx_backends.txt"))
    has_onnxruntime = rctx.path("site/onnxruntime").exists
    if not has_onnxruntime:
        # buildifier: disable=print
        print(
            "onnxruntime has no wheel for this Python or this CPU, so the report will not say " +
            "what it registers, and its tests are skipped. See docs/onnx-report.md.",
        )

    indexer = Label("//tests/onnx_backends:index_cases.py")
    rctx.watch(indexer)
    cases = run(
        rctx,
        "list the ONNX test cases",
        ["env", "PYTHONPATH=site", python, "-S", "-B", rctx.path(indexer), "site/onnx/backend/test/data/node"],
        "Check that the onnx package runs on this machine.",
    )
    rctx.delete("site/onnx/backend/test/data")
    rctx.file("index.bzl", "CASES = %s\nHAS_ONNXRUNTIME = %s\n" % (cases.strip(), has_onnxruntime))
    rctx.file("BUILD.bazel", 'exports_files(["python", "site"])\n')

_onnx_backends = repository_rule(
    implementation = _onnx_backends_impl,
    doc = "The three real backends, an interpreter for them, and the op that each case is about.",
    configure = True,
)

# buildifier: disable=unnamed-macro
def dev_repositories():
    """Declares the repositories, for `WORKSPACE` and for the extension alike."""
    python_packages(name = "test_packages", lock = Label("//tools/requirements:test.txt"))
    _onnx_backends(name = "onnx_backends")
    _wheel_files(
        name = "onnx",
        build_file = Label(":onnx.BUILD.bazel"),
        platform = "manylinux_2_28_x86_64",
        python_version = "3.12",
        requirement = "onnx==1.22.0",
        sha256 = "955e02e1f6d385b53d52f9cd7b9cdf5caf417c300bcfe3c64c6d542be763845b",
    )

dev = module_extension(implementation = lambda _: dev_repositories())
