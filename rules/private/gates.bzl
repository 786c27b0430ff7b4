"""The tests that keep a published report true, and the commands that go with them."""

load(":extract.bzl", "flags")
load(":helpers.bzl", "GATE_TAG")
load(":python.bzl", "python_binary", "python_test")

visibility("//...")

_LIBRARY = Label("//tools/opcov:compiled")

def in_runfiles(label):
    """Returns the argument by which `opcov` finds a target of `data`."""
    return "runfiles:$(rlocationpath %s)" % label

def opcov_command(kind, name, arguments, data, attrs):
    """Declares a `python_binary` or a `python_test` that runs `opcov` with fixed arguments."""
    own = {"size": "small", "tags": (attrs.get("tags") or []) + [GATE_TAG]}
    kind(
        name = name,
        data = data,
        fixed_args = arguments,
        module = "opcov",
        deps = [_LIBRARY],
        **(attrs | own if kind == python_test else attrs)
    )

# buildifier: disable=unnamed-macro
def workspace_path(file):
    """Returns the path of a checked-in file, from the workspace's root.

    Args:
      file: Its label.

    Returns:
      The path.
    """
    label, here = native.package_relative_label(file), native.package_relative_label(":here")
    if label.repo_name != here.repo_name:
        fail("%s is in another repository. A checked-in file must be in the report's own." % file)
    if label.package == here.package and "/" in label.name:
        parts = label.name.split("/")
        folders = ["/".join(parts[:count]) for count in range(1, len(parts))]
        for folder in native.subpackages(include = folders, allow_empty = True):
            package = (here.package + "/" + folder).lstrip("/")
            name = label.name.removeprefix(folder + "/")
            fail("%s is in another package. Export it there, and name it //%s:%s." % (file, package, name))
    return (label.package + "/" + label.name).lstrip("/")

def _workspace_paths(files):
    return [workspace_path(file) for file in files]

# buildifier: disable=unnamed-macro
def if_present(files):
    """A file of this package that is missing must fail the test, and not the command to write it.

    Args:
      files: Labels.

    Returns:
      Those of them that can be depended on.
    """
    labels = {file: native.package_relative_label(file) for file in files}
    here = [label.name for label in labels.values() if label.package == native.package_name()]
    elsewhere = [file for file, label in labels.items() if label.package != native.package_name()]
    return native.glob(here, allow_empty = True) + elsewhere

def _kept_files(test, update, command, report, options, files, attrs):
    arguments = [command, in_runfiles(report), "--workspace"] + options
    hint = flags("update-command", ["bazel run //%s:%s" % (native.package_name(), update)])
    opcov_command(python_test, test, arguments + hint, [report] + if_present(files), attrs)
    opcov_command(python_binary, update, arguments + ["--update"], [report], attrs)

def freshness_gate(name, report, copies, regions, attrs):
    """Declares `NAME_fresh_test` and `NAME_update`, if anything is checked in."""
    if copies or regions:
        options = flags("file", _workspace_paths(copies)) + flags("region", _workspace_paths(regions))
        _kept_files(name + "_fresh_test", name + "_update", "fresh", report, options, copies + regions, attrs)

def ratchet_gate(name, report, baseline, attrs):
    """Declares `NAME_ratchet_test` and `NAME_baseline_update`, if there is a baseline."""
    if baseline:
        options = flags("baseline", _workspace_paths([baseline]))
        _kept_files(name + "_ratchet_test", name + "_baseline_update", "ratchet", report, options, [baseline], attrs)

def minimum_gate(name, report, registered, passing, verified, attrs):
    """Declares `NAME_minimum_test`, if there is a minimum."""
    if registered or passing or verified:
        options = flags("registered", registered) + flags("passing", passing) + flags("verified", verified)
        opcov_command(python_test, name + "_minimum_test", ["minimum", in_runfiles(report)] + options, [report], attrs)
