"""Globs as `exclude` takes them, for files that must be left out before they are built."""

visibility("//...")

def _name_matches(glob, name):
    first, star, rest = glob.partition("*")
    if not star:
        return glob == name
    if not name.startswith(first):
        return False
    at, pieces = len(first), rest.split("*")
    for piece in pieces[:-1]:
        at = name.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return name[at:].endswith(pieces[-1])

def matches(glob, path):
    """Tells whether a glob of `*` and `**` matches a path or a folder above it, at any depth.

    Args:
      glob: The glob.
      path: The path.

    Returns:
      Whether it does.
    """
    names = path.split("/")

    # How many of the names the glob's parts so far can have used up.
    reached = range(len(names) + 1)
    for part in glob.strip("/").split("/"):
        if part == "**":
            reached = range(reached[0], len(names) + 1)
        else:
            reached = [at + 1 for at in reached if at < len(names) and _name_matches(part, names[at])]
        if not reached:
            return False
    return True
