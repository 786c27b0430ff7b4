"""Finds a Python interpreter and installs locked wheels for it, in a repository rule."""

visibility("//...")

_MINIMUM = (3, 10)

_EXACTLY = ["--quiet", "--require-hashes", "--no-deps", "--only-binary=:all:"]

_PROBE = "import sys, pip; print(sys.executable, *sys.version_info[:2], sep='\\n')"

_NAME_A_FILE = "`interpreter` must name a file that exists before the build, not a rule or an alias."
_NAME_A_PYTHON = "Install one, or name one with --repo_env=OPCOV_PYTHON=/path/to/python3."

_CHECK_THE_INDEX = (
    "Check that pip can reach a package index. It uses your pip.conf and PIP_* variables.\n" +
    "With no index, give rules_opcov a folder of `wheels`: see its docs/install.md."
)

def run(rctx, what, arguments, remedy):
    """Runs a command, and stops the build if it fails.

    Args:
      rctx: The repository context.
      what: What the command does, to follow "cannot".
      arguments: The command.
      remedy: What the user can do if it fails.

    Returns:
      Its standard output.
    """
    rctx.report_progress(what)
    result = rctx.execute(arguments, timeout = 1800)
    if result.return_code:
        fail("rules_opcov cannot %s.\n%s%s\n%s" % (what, result.stdout, result.stderr, remedy))
    return result.stdout

def _probe(rctx, command):
    """Returns the path and version of an interpreter that has pip, or None."""
    path = command and (command if "/" in str(command) else rctx.which(command))
    result = path and rctx.execute([path, "-c", _PROBE])
    if not result or result.return_code:
        return None
    executable, major, minor = result.stdout.splitlines()
    return struct(path = executable, version = (int(major), int(minor)))

def find_python(rctx, prefer = [], given = None):
    """Picks the interpreter: the given one, or `$OPCOV_PYTHON`, or else the first on `$PATH` that will do.

    Args:
      rctx: The repository context.
      prefer: Look past a usable interpreter for one of these (major, minor) versions.
      given: The label of an interpreter, if the user has named one.

    Returns:
      Its path, seen through any version manager's shim.
    """
    chosen = rctx.path(given) if given else rctx.getenv("OPCOV_PYTHON")
    on_path = ["python3"] + ["python3.%d" % minor for minor in range(_MINIMUM[1], 20)]
    usable = []
    for command in [chosen] + (on_path if prefer or not chosen else []):
        python = _probe(rctx, command)
        if python and python.version >= _MINIMUM:
            if not prefer or python.version in prefer:
                return python.path
            usable.append(python.path)
    if not usable:
        fail("rules_opcov needs Python %d.%d or later with pip, and %s.\n%s" % (_MINIMUM + (
            "%s is not one" % (given or chosen) if chosen else "found none on PATH",
            _NAME_A_FILE if given else _NAME_A_PYTHON,
        )))
    return usable[0]

def pip(rctx, python, arguments, remedy = _CHECK_THE_INDEX):
    """Runs pip on exactly the wheels that a lock names, with the user's own index settings.

    Args:
      rctx: The repository context.
      python: The interpreter whose pip to run.
      arguments: The subcommand and its arguments.
      remedy: What the user can do if it fails.
    """
    run(
        rctx,
        "fetch the locked Python packages",
        [python, "-m", "pip"] + arguments + _EXACTLY,
        remedy,
    )

def install(rctx, python, lock, wheels = None, optional = None):
    """Installs a lock into the folder `site`, and links the interpreter as `python`.

    The folder is the same, byte for byte, wherever it is made, so that checkouts share a cache.

    Args:
      rctx: The repository context.
      python: The interpreter.
      lock: The label of a requirements file with hashes.
      wheels: The label of a folder to take the wheels from, in place of a package index.
      optional: A second lock, of packages that it can do without if they are not to be had.
    """

    # A virtual environment's link to its interpreter may be in /tmp, which the sandbox hides.
    path = rctx.path(python)
    in_venv = path.dirname.dirname.get_child("pyvenv.cfg").exists
    rctx.symlink(path.realpath if in_venv else path, "python")
    rctx.watch(lock)
    arguments, offline = ["install", "--no-compile", "--target=site", "-r"], []
    if wheels:
        folder = rctx.path(wheels)
        fill = "Fill it on a machine like this one that has a package index:\n" + (
            "  python3 -m pip download --requirement %s --dest %s" % (rctx.path(lock), folder)
        )
        if not folder.is_dir:
            fail("`wheels` is %s, which is not a folder.\n%s" % (wheels, fill))
        rctx.watch_tree(folder)
        offline = ["--isolated", "--no-index", "--find-links", folder]
        pip(rctx, python, arguments + [rctx.path(lock)] + offline, "%s must hold the locked wheels. %s" % (wheels, fill))
    else:
        pip(rctx, python, arguments + [rctx.path(lock)])
    if optional:
        # A reader that needs one of these says so if it is absent.
        rctx.watch(optional)
        rctx.execute([python, "-m", "pip"] + arguments + [rctx.path(optional)] + offline + _EXACTLY)

    # Scripts, and the records that hash them, hold the interpreter's path.
    rctx.delete("site/bin")
    for entry in rctx.path("site").readdir(watch = "no"):
        if entry.basename.endswith(".dist-info"):
            rctx.delete(entry.get_child("RECORD"))

    # Actions cannot write bytecode, and would compile every import on every run. A file that
    # does not compile is one that nothing imports, so the exit code is of no interest.
    rctx.execute(
        [python, "-m", "compileall", "-qq", "--invalidation-mode=unchecked-hash", "site"],
        environment = {"PYTHONHASHSEED": "0", "PYTHONPYCACHEPREFIX": ""},
    )
