"""Runs pytest as a Bazel test."""

load("//rules/private:python.bzl", "python_test")

def pytest_test(name, srcs, files = {}, data = [], env = {}, site_packages = ["@test_packages//:site"], **kwargs):
    """Runs the tests in some files, and reports each in the target's JUnit XML.

    Args:
      name: The target's name.
      srcs: The test files, and any that they import.
      files: A dict from a name to a target, whose files `tests.support.data(name)` returns.
      data: More files for the runfiles.
      env: Environment variables.
      site_packages: The folder that pytest is installed in.
      **kwargs: Attributes of `python_test`.
    """
    python_test(
        name = name,
        srcs = srcs + ["//tests:pytest_main.py"],
        data = depset(data + files.values() + ["//:pyproject.toml"]).to_list(),
        env = env | {name: "$(rlocationpaths %s)" % label for name, label in files.items()},
        fixed_args = [native.package_name() + "/" + src for src in srcs if src.startswith("test_")],
        imports = ["."],
        module = "tests.pytest_main",
        site_packages = site_packages,
        **kwargs
    )
