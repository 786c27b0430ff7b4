"""A workspace of tests/consumers, made to run against a local copy of rules_opcov."""

import dataclasses
import pathlib
import shutil
import subprocess
import sys

from tests.e2e.workspace import source_root, user_environment

# The interpreter itself, and not the link to it in the runfiles.
PYTHON = pathlib.Path(sys.executable).resolve()

_STAND_INS = "tools/offline"


def run(*command, cwd=None, env=None):
    """Returns the output of a command that must succeed."""
    environment = user_environment() | (env or {})
    ended = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


@dataclasses.dataclass
class Release:
    """The checkout as a git repository, and the archive of its one commit."""

    repository: pathlib.Path
    commit: str
    archive: pathlib.Path
    sha256: str

    def fill(self, text):
        """Replaces the manual's placeholders."""
        for placeholder, value in {
            "COMMIT": self.commit,
            "SHA256": self.sha256,
            "https://example.com/rules_opcov.git": self.repository.as_uri(),
            f"https://example.com/{self.archive.name}": self.archive.as_uri(),
        }.items():
            text = text.replace(placeholder, value)
        assert "https://" not in text
        return text


class Consumer:
    """Lays out one workspace after another in the same folder, so that they share a server."""

    def __init__(self, bazel, release):
        self.bazel = bazel
        self.release = release
        self.has_modules = bazel.version != "7.7.1"
        self.setup_file = "MODULE.bazel" if self.has_modules else "WORKSPACE"
        self.source = source_root() / "tests/consumers"
        self.source /= "bzlmod" if self.has_modules else "workspace"

    def empty(self):
        """Leaves only what a machine with no module registry needs."""
        root = self.bazel.root
        root.mkdir(exist_ok=True)
        for path in root.iterdir():
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        shutil.copytree(source_root() / _STAND_INS, root / _STAND_INS)
        self.bazel.write(".bazelignore", _STAND_INS)
        flags = ["--lockfile_mode=off", "--incompatible_autoload_externally="]
        # With an empty registry and every host blocked, only local files can be fetched.
        self.bazel.write("downloader.cfg", "block *\n")
        flags += [f"--registry={(root / 'tools/offline').as_uri()}"]
        flags += ["--experimental_downloader_config=downloader.cfg"]
        self.bazel.write(".bazelrc", "".join(f"common {flag}\n" for flag in flags))

    def copy(self):
        """Starts again from the files in tests/consumers."""
        self.empty()
        shutil.copytree(self.source, self.bazel.root, dirs_exist_ok=True)
        self.set_up(self.snippet())

    def snippet(self, variant=""):
        return (self.source / f"{variant}{self.setup_file}").read_text("utf-8")

    def set_up(self, text):
        """Writes MODULE.bazel or WORKSPACE, with the stand-ins of our own such file."""
        ours = (source_root() / self.setup_file).read_text("utf-8")
        stand_ins = ours[ours.index("# Stand-ins") :]
        self.bazel.write(self.setup_file, f"{self.release.fill(text)}\n{stand_ins}")

    def fetched(self):
        """Returns the folder of each repository that Bazel has fetched, by its last name."""
        folders = (self.bazel.output_base / "external").iterdir()
        return {f.name.rstrip("+").rpartition("+")[2]: f for f in folders if f.is_dir()}
