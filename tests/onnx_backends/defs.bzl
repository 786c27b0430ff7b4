"""Turns ONNX's node tests and the list of expected failures into test targets."""

load("@onnx_backends//:index.bzl", "CASES", "HAS_ONNXRUNTIME")
load("//rules/private:python.bzl", "python_test")
load(":expected_failures.bzl", "CPU_DEPENDENT", "EXPECTED_FAILURES", "UNTESTABLE")

# The list of expected failures holds for this platform alone. Elsewhere the tests are skipped.
_PLATFORM = ["@platforms//os:linux", "@platforms//cpu:x86_64"]

def runs_on(backend):
    """Returns the `target_compatible_with` of a test that runs a backend."""
    missing = backend == "onnxruntime" and not HAS_ONNXRUNTIME
    return ["@platforms//:incompatible"] if missing else _PLATFORM

def model(case):
    """Returns the label of a case's model."""
    return "@onnx//:onnx/backend/test/data/node/%s/model.onnx" % case

def _test(suite, backend, cases, tags, harness):
    name = "%s__models__backend__%s" % (suite, backend)
    python_test(
        name = name,
        data = ["@onnx//:" + case for case in cases] + [model(cases[0])],
        fixed_args = [backend, "$(rlocationpath %s)" % model(cases[0])],
        module = "tests.onnx_backends.run_cases",
        python = ":python",
        tags = tags,
        target_compatible_with = runs_on(backend),
        deps = [harness],
    )
    return name

def node_test_suites(name, harness, **kwargs):
    """Declares the suites `NAME` and `NAME_failing`.

    For each backend, one target runs the passing cases and one the failing cases. The report
    tells each case's op from the model in the target's `data`.

    Args:
      name: The name of the passing suite.
      harness: The library that runs the cases.
      **kwargs: Common attributes of the suites.
    """
    passing, failing = [], []
    for backend, failures in EXPECTED_FAILURES.items():
        listed = failures | CPU_DEPENDENT[backend] | UNTESTABLE[backend]
        passing.append(_test(name, backend, [case for case in CASES if case not in listed], [], harness))
        failing.append(_test(name + "_failing", backend, list(failures), ["failing", "manual"], harness))
    native.test_suite(name = name, tests = passing, **kwargs)
    native.test_suite(name = name + "_failing", tags = ["manual"], tests = failing, **kwargs)
