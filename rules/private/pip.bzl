"""Finds a Python interpreter and installs locked wheels for it, in a repository rule."""

visibility("//...")

_MINIMUM = (3, 10)

_EXACTLY = ["--quiet", "--require-hashes", "--no-deps", "--only-binary=:all:"]

# Nothing goes into the interpreter's own folders, which is what these settings are about.
_OUTSIDE_A_VENV = {"PIP_REQUIRE_VENV": "0", "PIP_REQUIRE_VIRTUALENV": "0", "PIP_USER": "0"}

# The user's settings have their say in the download. Those such as `user`, `prefix` and `root`
# would have the wheels unpacked somewhere else.
_UNPACK = ["--isolated", "install", "--no-index", "--no-compile", "--target=site"]
_NO_SETTINGS = {"PIP_CONFIG_FILE": "/dev/null"}

_PROBE = "import sys, pip; print(sys.executable, *sys.version_info[:2], sep='\\n')"

_NAME_A_FILE = "`interpreter` must name a file that exists before the build, not a rule or an alias."
_NAME_A_PYTHON = "Install one, or name one with --repo_env=OPCOV_PYTHON=/path/to/python3."

_CHECK_THE_INDEX = (
    "Check that pip can reach a package index. It uses your pip.conf and PIP_* variables.\n" +
    "With no index, give rules_opcov a folder of `wheels`: see its docs/install.md."
)

def run(rctx, what, arguments, remedy, environment = {}):
    """Runs a command, and stops the build if it fails.

    Args:
      rctx: The repository context.
      what: What the command does, to follow "cannot".
      arguments: The command.
      remedy: What the user can do if it fails.
      environment: Variables to set.

    Returns:
      Its standard output.
    """
    rctx.report_progress(what)
    result = rctx.execute(arguments, timeout = 1800, environment = environment)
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

def find_python(rctx, prefer = [], given = None, watch = True):
    """Picks the interpreter: the given one, or `$OPCOV_PYTHON`, or else the first on `$PATH` that will do.

    Args:
      rctx: The repository context.
      prefer: Look past a usable interpreter for one of these (major, minor) versions.
      given: The label of an interpreter, if the user has named one.
      watch: Fetch the repository again when the variable changes.

    Returns:
      Its path, seen through any version manager's shim.
    """
    getenv = rctx.getenv if watch else rctx.os.environ.get
    chosen = rctx.path(given) if given else getenv("OPCOV_PYTHON")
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

def pip(rctx, python, arguments, source_of = None):
    """Runs pip on exactly the wheels that a lock names, with the user's own index settings.

    Args:
      rctx: The repository context.
      python: The interpreter whose pip to run.
      arguments: The subcommand and its arguments.
      source_of: A package whose source distribution is wanted, in place of a wheel.
    """
    kinds = ["--only-binary=:none:", "--no-binary=" + source_of] if source_of else []
    command = [python, "-m", "pip"] + arguments + _EXACTLY + kinds
    run(rctx, "fetch the locked Python packages", command, _CHECK_THE_INDEX, _OUTSIDE_A_VENV)

def download(rctx, python, lock, optional = False):
    """Puts the wheels of a lock into the folder `wheels`.

    Args:
      rctx: The repository context.
      python: The interpreter that they are for.
      lock: The label of a requirements file with hashes.
      optional: It is no error if they are not to be had.
    """
    rctx.watch(lock)
    arguments = ["download", "--dest=wheels", "--requirement", rctx.path(lock)]
    if optional:
        rctx.execute([python, "-m", "pip"] + arguments + _EXACTLY, environment = _OUTSIDE_A_VENV)
    else:
        pip(rctx, python, arguments)

def _unpack_command(rctx, python, lock, folder):
    return [python, "-m", "pip"] + _UNPACK + ["--find-links", folder, "--requirement", rctx.path(lock)] + _EXACTLY

def _unpack(rctx, python, lock, folder, remedy):
    """With no remedy, the lock is optional."""
    command = _unpack_command(rctx, python, lock, folder)
    if remedy:
        run(rctx, "install the locked Python packages", command, remedy, _NO_SETTINGS)
    else:
        rctx.execute(command, environment = _NO_SETTINGS)

def _from_users_folder(rctx, python, lock, wheels, optional):
    folder = rctx.path(wheels)
    fill = "Fill it on a machine like this one that has a package index:\n" + (
        "  python3 -m pip download --requirement %s --dest %s" % (rctx.path(lock), folder)
    )
    if not folder.is_dir:
        fail("`wheels` is %s, which is not a folder.\n%s" % (wheels, fill))
    rctx.watch_tree(folder)
    _unpack(rctx, python, lock, folder, None if optional else "%s must hold the locked wheels. %s" % (wheels, fill))

def _from_index(rctx, python, lock, downloaded, optional):
    """The wheels that are downloaded already may be for another machine, or another Python."""
    if downloaded:
        command = _unpack_command(rctx, python, lock, rctx.path(downloaded))
        if not rctx.execute(command, environment = _NO_SETTINGS).return_code:
            return
    download(rctx, python, lock, optional)
    _unpack(rctx, python, lock, rctx.path("wheels"), None if optional else "Check that there is room on the disk.")
    rctx.delete("wheels")

def install(rctx, python, lock, wheels = None, optional = None, downloaded = None):
    """Installs a lock into the folder `site`, and links the interpreter as `python`.

    The folder is the same, byte for byte, wherever it is made, so that checkouts share a cache.

    Args:
      rctx: The repository context.
      python: The interpreter.
      lock: The label of a requirements file with hashes.
      wheels: The label of a folder to take the wheels from, in place of a package index.
      optional: A second lock, of packages that it can do without if they are not to be had.
      downloaded: The label of a folder to try before the package index.
    """

    # A virtual environment's link to its interpreter may be in /tmp, which the sandbox hides.
    path = rctx.path(python)
    in_venv = path.dirname.dirname.get_child("pyvenv.cfg").exists
    rctx.symlink(path.realpath if in_venv else path, "python")

    # A reader that needs one of the optional packages says so if it is absent.
    for each in [lock] + ([optional] if optional else []):
        rctx.watch(each)
        if wheels:
            _from_users_folder(rctx, python, each, wheels, each == optional)
        else:
            _from_index(rctx, python, each, downloaded, each == optional)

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
