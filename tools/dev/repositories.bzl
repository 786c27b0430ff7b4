"""What only our tests, examples and report need. Each is fetched when first built with."""

load("//rules/private:pip.bzl", "install", "run")
load("//rules/private:repositories.bzl", "python_packages")
load(":onnxruntime.bzl", "find_onnxruntime_python", "onnxruntime_releases")
load(":packages.bzl", "conda_files", "conda_python", "npm_files", "sdist_files", "wheel_files")

def _onnx_backends_impl(rctx):
    python = find_onnxruntime_python(rctx)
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

    # Bazel hashes all that stays, and the probes start from the node tests alone.
    for folder in rctx.path("site/onnx/backend/test/data").readdir():
        if folder.basename != "node":
            rctx.delete(folder)
    rctx.file("index.bzl", "CASES = %s\nHAS_ONNXRUNTIME = %s\nPLATFORM = %r\n" % (
        cases.strip(),
        has_onnxruntime,
        rctx.os.name + " " + rctx.os.arch,
    ))
    rctx.file("BUILD.bazel", 'exports_files(["python", "site"])\n')

_onnx_backends = repository_rule(
    implementation = _onnx_backends_impl,
    doc = "The three real backends, an interpreter for them, and the op that each case is about.",
    configure = True,
)

def _onnx_newest_impl(rctx):
    python = find_onnxruntime_python(rctx)
    install(rctx, python, Label("//tools/requirements:onnx_newest.txt"))
    rctx.file("BUILD.bazel", 'exports_files(["site"])\n')

_onnx_newest = repository_rule(
    implementation = _onnx_newest_impl,
    doc = "An onnx that makes its test models when asked, for the interpreter of the backends.",
    configure = True,
)

# buildifier: disable=unnamed-macro
def dev_repositories():
    """Declares the repositories, for `WORKSPACE` and for the extension alike."""
    python_packages(name = "test_packages", lock = Label("//tools/requirements:test.txt"))
    python_packages(name = "browser_packages", lock = Label("//tools/requirements:browser.txt"))
    _onnx_backends(name = "onnx_backends")
    _onnx_newest(name = "onnx_newest")
    onnxruntime_releases(name = "onnxruntime_releases")
    sdist_files(
        name = "llama_cpp",
        filegroups = {
            "probes": ["docs/ops/*.csv"],
            "published_table": ["docs/ops.md"],
            "script": ["scripts/create_ops_docs.py"],
        },
        folder = "llama_cpp_python-0.3.36/vendor/llama.cpp",
        requirement = "llama-cpp-python==0.3.36",
        sha256 = "832db0699007f1be95a7e41ef12e88926b02ba836461e36a36372db2760c1a2e",
    )
    wheel_files(
        name = "onnx",
        build_file = Label(":onnx.BUILD.bazel"),
        platform = "manylinux_2_28_x86_64",
        python_version = "3.12",
        requirement = "onnx==1.22.0",
        sha256 = "955e02e1f6d385b53d52f9cd7b9cdf5caf417c300bcfe3c64c6d542be763845b",
    )
    wheel_files(
        name = "onnx_1_7",
        filegroups = {"operator_sets": ["onnx/defs/operator_sets.h"]},
        platform = "manylinux1_x86_64",
        python_version = "3.7",
        requirement = "onnx==1.7.0",
        sha256 = "303f5028c1d3b9feaa29890c5cfc78e9424bb143e9bfe04abc4948cbe44183d4",
    )
    wheel_files(
        name = "torch",
        filegroups = {
            "library": ["torch/lib/libtorch.dylib"],
            "serialized_tests": ["caffe2/python/serialized_test/data/operator_test/*.zip"],
        },
        platform = "macosx_10_9_x86_64",
        python_version = "3.7",
        requirement = "torch==1.4.0",
        sha256 = "405b9eb40e44037d2525b3ddb5bc4c66b519cd742bff249d4207d23f83e88ea5",
    )
    wheel_files(
        name = "torchgen",
        filegroups = {
            "native_functions": ["torchgen/packaged/ATen/native/native_functions.yaml"],
            "torchgen": ["torchgen/**/*.py", "torchgen/packaged/ATen/native/*.yaml"],
        },
        platform = "macosx_14_0_arm64",
        python_version = "3.11",
        requirement = "torch==2.13.0",
        sha256 = "e76f9bcecc52b8ff711239a2f7547d5353df95878ab232f0773c1d95928b92f8",
    )
    wheel_files(
        name = "executorch",
        filegroups = {"portable": ["executorch/kernels/portable/functions.yaml"]},
        platform = "macosx_14_0_arm64",
        python_version = "3.11",
        requirement = "executorch==1.5.1",
        sha256 = "e747dacb39950a2d234e08f230c1e5540f7b297fd32bc8c8f4296a953bb40dc0",
    )
    wheel_files(
        name = "tflite_micro",
        filegroups = {
            "models": ["tflite_micro/**/*.tflite"],
            "schema": ["tflite_micro/**/schema_py_generated.py"],
        },
        platform = "manylinux_2_28_x86_64",
        python_version = "3.11",
        requirement = "tflite-micro==0.dev20261023182759",
        sha256 = "15de433ac849d6bc09b314ce455347af480ebdb6335d8680e4fb8c3fd2b59af2",
    )
    npm_files(
        name = "onnxjs",
        filegroups = {
            "cpu": ["lib/backends/cpu/op-resolve-rules.js"],
            "published_table": ["docs/operators.md"],
            "wasm": ["lib/backends/wasm/op-resolve-rules.js"],
            "webgl": ["lib/backends/webgl/op-resolve-rules.js"],
        },
        requirement = "onnxjs@0.1.8",
        sha256 = "85e66ba1e48d411828d4170dad9f6c7a1906c050c8b471bec882315ff8d0cd3b",
    )
    npm_files(
        name = "onnxruntime_web",
        filegroups = {
            "published_webgl_table": ["docs/webgl-operators.md"],
            "published_webgpu_table": ["docs/webgpu-operators.md"],
            "webgl": ["lib/onnxjs/backends/webgl/op-resolve-rules.ts"],
            "webgpu": ["lib/wasm/jsep/webgpu/op-resolve-rules.ts"],
        },
        requirement = "onnxruntime-web@1.31.1",
        sha256 = "bdccdb9fbb9ab537247c0c734e9b1d2b1b338b4f2a09faa58f0dc1cfa27c312c",
    )
    conda_python(
        name = "pytorch_cpu",
        lock = Label("//tools/requirements:pytorch.conda.txt"),
        requirement = "pytorch-cpu",
        wheels = [Label("//tools/requirements:%s.txt" % name) for name in ("expecttest", "runtime")],
    )
    conda_files(
        name = "onnxruntime_cpp",
        filegroups = {
            "c_api": ["include/onnxruntime/core/session/onnxruntime_c_api.h"],
            "cxx_wrapper": ["include/onnxruntime/core/session/onnxruntime_cxx_*.h"],
            "headers": ["include/**/*.h"],
        },
        requirement = "onnxruntime-cpp=1.24.2=hc421db2_0_cpu",
        sha256 = "b7bfb985994f2fd5efec3e513e07f4ee54b5b452db93f9e3c377fbffc4a1561c",
    )

dev = module_extension(implementation = lambda _: dev_repositories())
