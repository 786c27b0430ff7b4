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

def _subject(domain, op):
    if not op:
        return "several_ops"
    return "op__" + op if domain == "ai.onnx" else "domain__%s__op__%s" % (domain, op)

def _suite(name, backend, cases, tags, harness):
    by_subject = {}
    for case in cases:
        by_subject.setdefault(_subject(*CASES[case]), []).append(case)
    tests = []
    for subject, group in by_subject.items():
        tests.append("%s__%s__backend__%s" % (name, subject, backend))
        python_test(
            name = tests[-1],
            size = "small" if len(group) < 100 else "medium",
            data = [model(case) for case in group] + ["@onnx//:" + case for case in group],
            fixed_args = [backend] + ["$(rlocationpath %s)" % model(case) for case in group],
            module = "tests.onnx_backends.run_cases",
            python = ":python",
            tags = tags,
            target_compatible_with = runs_on(backend),
            deps = [harness],
        )
    return tests

def node_test_suites(name, harness, **kwargs):
    """Declares the suites `NAME` and `NAME_failing`.

    For each op and backend, one target runs its passing cases and one its failing cases.

    Args:
      name: The name of the passing suite.
      harness: The library that runs the cases.
      **kwargs: Common attributes of the suites.
    """
    passing, failing = [], []
    for backend, failures in EXPECTED_FAILURES.items():
        listed = failures | CPU_DEPENDENT[backend] | UNTESTABLE[backend]
        passing += _suite(name, backend, [case for case in CASES if case not in listed], [], harness)
        failing += _suite(name + "_failing", backend, failures, ["failing", "manual"], harness)
    native.test_suite(name = name, tests = passing, **kwargs)
    native.test_suite(name = name + "_failing", tags = ["manual"], tests = failing, **kwargs)
