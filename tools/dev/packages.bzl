"""The files of a third-party package, as data. The user's own client fetches it by name."""

load("//rules/private:pip.bzl", "find_python", "pip", "run")

_FILEGROUP = """
filegroup(
    name = {name},
    srcs = {srcs},
    target_compatible_with = {constraints},
    visibility = ["//visibility:public"],
)
"""

_CONDAS = ["micromamba", "mamba", "conda"]

_ATTRS = {
    "filegroups": attr.string_list_dict(doc = "The targets to declare, with their globs."),
    "requirement": attr.string(doc = "The package's name and version.", mandatory = True),
    "sha256": attr.string(doc = "The hash of its archive.", mandatory = True),
}

def _declare(rctx, fetched = True):
    rctx.file("BUILD.bazel", "".join([
        _FILEGROUP.format(
            name = repr(name),
            srcs = "glob(%r)" % globs if fetched else "[]",
            constraints = [] if fetched else ["@platforms//:incompatible"],
        )
        for name, globs in rctx.attr.filegroups.items()
    ]))

def _client(rctx, names):
    """Returns the first of these programs. With none, what needs the package is to be skipped."""
    found = [rctx.which(name) for name in names if rctx.which(name)]
    if found:
        return found[0]
    rctx.getenv("PATH")

    # buildifier: disable=print
    print("Skipping what needs %s: install %s." % (rctx.attr.requirement, " or ".join(names)))
    _declare(rctx, fetched = False)
    return None

def _downloaded(rctx):
    return rctx.path("download").readdir(watch = "no")[0]

def _wheel_files_impl(rctx):
    rctx.file("wheel.txt", "%s --hash=sha256:%s\n" % (rctx.attr.requirement, rctx.attr.sha256))
    pip(rctx, find_python(rctx), [
        "download",
        "--dest=download",
        "--platform=" + rctx.attr.platform,
        "--python-version=" + rctx.attr.python_version,
        "--requirement=wheel.txt",
    ])

    # Bazel 7 knows an archive by its extension, and a wheel's is not among them.
    rctx.symlink(_downloaded(rctx), "download/wheel.zip")
    rctx.extract("download/wheel.zip", watch_archive = "no")
    rctx.delete("download")
    if rctx.attr.build_file:
        rctx.symlink(rctx.attr.build_file, "BUILD.bazel")
    else:
        _declare(rctx)

wheel_files = repository_rule(
    implementation = _wheel_files_impl,
    doc = "The files of one wheel, which is the same wheel on every host.",
    attrs = _ATTRS | {
        "build_file": attr.label(doc = "A BUILD file, in place of `filegroups`."),
        "platform": attr.string(doc = "The wheel's platform tag.", mandatory = True),
        "python_version": attr.string(doc = "A Python version that it fits.", mandatory = True),
    },
)

def _sdist_files_impl(rctx):
    rctx.file("sdist.txt", "%s --hash=sha256:%s\n" % (rctx.attr.requirement, rctx.attr.sha256))

    # pip asks the package's build backend for its metadata, once the hash is checked. Nothing is built.
    arguments = ["download", "--dest=download", "--requirement=sdist.txt"]
    pip(rctx, find_python(rctx), arguments, source_of = rctx.attr.requirement.partition("=")[0])
    rctx.extract(_downloaded(rctx), stripPrefix = rctx.attr.folder, watch_archive = "no")
    rctx.delete("download")
    _declare(rctx)

sdist_files = repository_rule(
    implementation = _sdist_files_impl,
    doc = "The files in one folder of a Python source distribution.",
    attrs = _ATTRS | {"folder": attr.string(doc = "Its path in the archive.", mandatory = True)},
)

def _npm_files_impl(rctx):
    npm = _client(rctx, ["npm"])
    if not npm:
        return
    rctx.file("download/.keep")
    archive = run(
        rctx,
        "fetch " + rctx.attr.requirement,
        [npm, "pack", "--silent", "--ignore-scripts", "--pack-destination=download", rctx.attr.requirement],
        "Check that npm can reach a registry.",
    )
    rctx.download_and_extract(
        "file://%s" % rctx.path("download/" + archive.strip()),
        sha256 = rctx.attr.sha256,
        stripPrefix = "package",
    )
    rctx.delete("download")
    _declare(rctx)

npm_files = repository_rule(
    implementation = _npm_files_impl,
    doc = "The files of an npm package.",
    attrs = _ATTRS,
)

def _conda_create(rctx, conda, hashes):
    """Installs just these packages into `download`. Each is named as `name=version=build`."""
    run(
        rctx,
        "fetch " + rctx.attr.requirement,
        ["env", "CONDA_SUBDIR=linux-64", conda, "create", "--yes", "--quiet", "--no-deps"] +
        ["--prefix", rctx.path("download"), "--override-channels", "--channel=conda-forge"] +
        hashes.keys(),
        "Check that conda-forge can be reached.",
    )

    # The client checked each archive against the hash that it recorded here.
    for package, wanted in hashes.items():
        record = "download/conda-meta/%s.json" % package.replace("=", "-")
        sha256 = json.decode(rctx.read(record, watch = "no"))["sha256"]
        if sha256 != wanted:
            fail("%s has the hash %s, not %s." % (package, sha256, wanted))

def _conda_files_impl(rctx):
    conda = _client(rctx, _CONDAS)
    if conda:
        _conda_create(rctx, conda, {rctx.attr.requirement: rctx.attr.sha256})
        rctx.symlink("download/include", "include")
        _declare(rctx)

conda_files = repository_rule(
    implementation = _conda_files_impl,
    doc = "The headers of a conda-forge package for Linux, named as `name=version=build`.",
    attrs = _ATTRS,
)

def _conda_python_impl(rctx):
    if (rctx.os.name, rctx.os.arch) != ("linux", "amd64"):
        _declare(rctx, fetched = False)
        return
    conda = _client(rctx, _CONDAS)
    if conda:
        lines = rctx.read(rctx.attr.lock).splitlines()
        _conda_create(rctx, conda, dict([line.split(" ") for line in lines if not line.startswith("#")]))
        python = rctx.path("download/bin/python")
        for lock in rctx.attr.wheels:
            rctx.watch(lock)
            pip(rctx, python, ["install", "--requirement", rctx.path(lock)])

        # Bazel need not hash the whole environment, since its locks are watched.
        rctx.file("python.txt", str(python))
        _declare(rctx)

conda_python = repository_rule(
    implementation = _conda_python_impl,
    doc = "An environment from conda-forge for Linux. `python.txt` has its interpreter's path.",
    attrs = {
        "filegroups": attr.string_list_dict(default = {"python": ["python.txt"]}),
        "lock": attr.label(doc = "Lines of `name=version=build` and a hash."),
        "requirement": attr.string(doc = "What it is for, in messages."),
        "wheels": attr.label_list(doc = "Locks of further packages, for pip."),
    },
)
