"""Tests that run Bazel themselves."""

load("//tests:pytest.bzl", "pytest_test")

# What Bazel, pip and conda need of the user's environment, mirrors and certificates included.
_INHERITED = """
CI HOME PATH XDG_CACHE_HOME JAVA_HOME OPCOV_PYTHON PYENV_ROOT PYENV_VERSION
HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy
SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE
PIP_CERT PIP_CONFIG_FILE PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIP_DEFAULT_TIMEOUT
CONDARC MAMBA_ROOT_PREFIX
""".replace("\n", " ").strip().split(" ")

def bazel_test(name, srcs, files = {}, deps = [], slow = False, starts_bazel = True, **kwargs):
    """A `pytest_test` that can use `tests.e2e.workspace`.

    It reads the checkout itself, so it is never cached. It runs outside the sandbox.

    Args:
      name: The target's name.
      srcs: The test files.
      files: As for `pytest_test`.
      deps: More libraries.
      slow: It runs only with `--config=slow`.
      starts_bazel: It waits until no other test has a Bazel server.
      **kwargs: More attributes of `pytest_test`.
    """
    pytest_test(
        name = name,
        size = "large",
        srcs = srcs,
        env_inherit = _INHERITED,
        files = files | {"MODULE_FILE": "//:MODULE.bazel"},
        tags = ["external", "local", "requires-network"] + (["slow"] if slow else []) +
               (["resources:bazel_server:1"] if starts_bazel else []),
        deps = deps + ["//tests/e2e:workspace"],
        **kwargs
    )
