"""Runs pytest as a Bazel test."""

load("//rules/private:python.bzl", "python_test")

def pytest_test(name, srcs, data = [], site_packages = ["@test_packages//:site"], **kwargs):
    """Runs the tests in some files, and reports each in the target's JUnit XML.

    Args:
      name: The target's name.
      srcs: The test files, and any that they import.
      data: Files for the tests to find through the runfiles library.
      site_packages: The folder that pytest is installed in.
      **kwargs: Attributes of `python_test`.
    """
    python_test(
        name = name,
        srcs = srcs + ["//tests:pytest_main.py"],
        data = data + ["//:pyproject.toml"],
        fixed_args = [native.package_name() + "/" + src for src in srcs if src.startswith("test_")],
        imports = ["."],
        module = "tests.pytest_main",
        site_packages = site_packages,
        **kwargs
    )
