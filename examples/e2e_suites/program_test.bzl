"""Stands in for your own test rule, such as `py_test` or `cc_test`."""

load("//rules/private:python.bzl", "python_test")

def program_test(name, srcs, **kwargs):
    python_test(
        name = name,
        size = "small",
        srcs = srcs,
        data = ["programs/backends.py"],
        imports = [native.package_name() + "/programs"],
        module = srcs[0].removeprefix("programs/").removesuffix(".py"),
        **kwargs
    )
