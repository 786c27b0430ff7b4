"""Releases of onnxruntime, installed for the interpreter that runs the ONNX backends."""

load("//rules/private:pip.bzl", "find_python", "pip")

# Each has a lock in tools/requirements.
RELEASES = ["1.20.1", "1.24.4", "1.28.0", "1.32.0"]

_FILEGROUP = """
filegroup(
    name = "{release}",
    srcs = {srcs},
    target_compatible_with = {constraints},
    visibility = ["//visibility:public"],
)
"""

def find_onnxruntime_python(rctx):
    """Picks an interpreter. onnxruntime has wheels for fewer versions than opcov runs on."""
    return find_python(rctx, prefer = [(3, 11), (3, 12), (3, 13), (3, 14)])

def _onnxruntime_releases_impl(rctx):
    python = find_onnxruntime_python(rctx)
    targets, absent = [], []
    for release in RELEASES:
        lock, site = Label("//tools/requirements:onnxruntime_%s.txt" % release), "site/" + release
        rctx.watch(lock)
        pip(rctx, python, ["install", "--no-compile", "--target=" + site, "-r", rctx.path(lock)])

        # These hold the interpreter's path.
        rctx.delete(site + "/bin")
        rctx.delete("%s/onnxruntime-%s.dist-info" % (site, release))
        installed = rctx.path(site + "/onnxruntime").exists
        absent += [] if installed else [release]
        targets.append(_FILEGROUP.format(
            release = release,
            srcs = [site] if installed else [],
            constraints = [] if installed else ["@platforms//:incompatible"],
        ))
    rctx.file("BUILD.bazel", "".join(targets))
    if absent:
        # buildifier: disable=print
        print(
            "Skipping the history example: onnxruntime %s has no wheel for %s on this machine. " %
            (", ".join(absent), python) + "See examples/history/README.md.",
        )

onnxruntime_releases = repository_rule(
    implementation = _onnxruntime_releases_impl,
    doc = "For each of `RELEASES`, a target of that name: a folder to import it from.",
    configure = True,
)
