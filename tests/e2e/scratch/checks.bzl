"""Suites with the names, tags and data that IREE's macros give theirs."""

load(":case_test.bzl", "case_test")

def backend_suite(name, srcs, target, driver, tags = []):
    """Declares a suite that compiles each file for one target, and runs it with one driver.

    Args:
      name: The suite.
      srcs: The files.
      target: What they are compiled for.
      driver: What runs them.
      tags: More tags.
    """
    tags = tags + ["driver=" + driver, "target=" + target]
    tests = {"%s_%s" % (name, src.replace("/", "_")): src for src in srcs}
    for test, src in tests.items():
        native.genrule(name = test + "_module", srcs = [src], outs = [test + ".vmfb"], cmd = "false")
        case_test(name = test, data = [test + "_module"], tags = tags)
    native.test_suite(name = name, tests = tests.keys(), tags = tags)

def suites(name, srcs, targets):
    """Declares a suite of such suites.

    Args:
      name: The suite.
      srcs: The files.
      targets: A dict from each target to its driver.
    """
    members = {"_".join([name, target, driver]): (target, driver) for target, driver in targets.items()}
    for member, (target, driver) in members.items():
        backend_suite(member, srcs, target, driver)
    native.test_suite(name = name, tests = members.keys())
