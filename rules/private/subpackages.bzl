"""Finds where a glob stopped short: Bazel's globs do not enter other packages."""

visibility("//...")

def _was_searched(folder, files):
    """Tells whether some files look like those of a `**` below a folder, which ends in `/`."""
    below = [file for file in files if file.startswith(folder)]
    if not below:
        return False
    suffixes = {file.rpartition(".")[2]: None for file in below if "." in file}
    is_deep = any(["/" in file[len(folder):] for file in below])
    globs = [folder + "**/*." + suffix for suffix in suffixes] if is_deep else [folder + "**"]
    return all([file in files for file in native.glob(globs, allow_empty = True)])

# buildifier: disable=unnamed-macro
def unentered_packages(tree):
    """Returns the packages below this one that a `tree` seems meant to cover, and has nothing of.

    Args:
      tree: The attribute's value.

    Returns:
      Their paths.
    """
    if type(tree) != "list" or not tree:
        return []
    labels = [native.package_relative_label(each) for each in tree]
    files = {label.name: None for label in labels if label.package == native.package_name()}
    others = {label.package + "/": None for label in labels if label.package != native.package_name()}
    searched, found = {}, []
    for package in native.subpackages(include = ["**"], allow_empty = True):
        path, names = (native.package_name() + "/" + package).lstrip("/"), package.split("/")
        folders = ["".join([name + "/" for name in names[:count]]) for count in range(len(names))]
        searched |= {folder: _was_searched(folder, files) for folder in folders if folder not in searched}
        if any([searched[folder] for folder in folders]) and not any([each.startswith(path + "/") for each in others]):
            found.append(path)
    return found
