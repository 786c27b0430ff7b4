"""Fuzzes one parser with atheris. Anything but an `InputError` is a find.

Fuzzing goes on after a find. The first input that fails at each place is saved, with its traceback.

example:
  pip install atheris
  PYTHONPATH=tools python -m fuzz table /tmp/fuzz --seconds 300
"""

import argparse
import contextlib
import logging
import os
import pathlib
import sys
import traceback

import atheris

# Readers and renderers are imported on first use, so the hook has to stay for the whole run.
atheris.instrument_imports(include=["opcov"]).__enter__()

from fuzz import targets  # noqa: E402
from opcov.model.errors import InputError  # noqa: E402


class _Trial:
    """Runs one input, whose first byte chooses the seed file that the rest replaces."""

    def __init__(self, commands: dict[str, str]) -> None:
        self.seeds = [(pathlib.Path(name), pathlib.Path(name).read_bytes()) for name in commands]
        self._commands = [(command, targets.parse(command)) for command in commands.values()]

    def __call__(self, data: bytes) -> None:
        choice = sum(data[:1]) % len(self.seeds)
        path, seed = self.seeds[choice]
        path.write_bytes(data[1:])
        try:
            with contextlib.suppress(InputError):
                targets.run(*self._commands[choice])
        except Exception as error:
            _save(error, path)
        path.write_bytes(seed)


def _save(error: Exception, path: pathlib.Path) -> None:
    ours = [each for each in traceback.extract_tb(error.__traceback__) if "opcov" in each.filename]
    place = f"{pathlib.Path(ours[-1].filename).stem}-{ours[-1].lineno}"
    find = pathlib.Path("finds", f"{type(error).__name__}-{place}-{path.name}")
    if not find.exists():
        find.parent.mkdir(exist_ok=True)
        find.write_bytes(path.read_bytes())
        pathlib.Path(f"{find}.log").write_text("".join(traceback.format_exception(error)))
        print(f"FIND: {find.absolute()}", file=sys.stderr)


def _main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("target", choices=targets.TARGETS)
    parser.add_argument("folder", type=pathlib.Path, help="for the corpus and the finds")
    parser.add_argument("--seconds", type=int, default=120)
    flags = parser.parse_args()

    corpus = (flags.folder / flags.target / "corpus").absolute()
    corpus.mkdir(parents=True, exist_ok=True)
    os.chdir(corpus.parent)
    logging.disable()
    targets.write_seeds()
    trial = _Trial(targets.TARGETS[flags.target])
    for choice, (path, seed) in enumerate(trial.seeds):
        # A seed must be valid, or its mutations would get no further than the first check.
        command = targets.TARGETS[flags.target][path.as_posix()]
        targets.run(command, targets.parse(command))
        (corpus / path.name).write_bytes(bytes([choice]) + seed)
    # Where a command reads several seeds, they all cover the same code, and only one would stay.
    options = f"-max_total_time={flags.seconds}", "-timeout=20", "-keep_seed=1"
    atheris.Setup(["fuzz", str(corpus), *options], trial)
    atheris.Fuzz()


if __name__ == "__main__":
    _main()
