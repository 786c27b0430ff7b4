"""Starts the command line, as `opcov` or `python -m opcov`.

It imports the rest only once it can answer an interrupt, or a lack of memory, with one line.
"""

import gc
import os
import sys

_INTERRUPTED = 130


def run() -> None:
    """The program's entry point."""
    # Nearly all that a command imports or allocates is needed to its end, so looking for cycles is
    # wasted.
    gc.set_threshold(1_000_000)
    # Python has no stream for a closed descriptor. With these, a message is lost and output fails.
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    try:
        from opcov.cli import main

        code = main.run()
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("opcov: interrupted", file=sys.stderr)
        code = _INTERRUPTED
    except MemoryError:
        print("opcov: out of memory. Allow it more, or give it less at once.", file=sys.stderr)
        code = 2
    except OSError as error:
        print(f"opcov: {error}. Check where the output goes, and its disk.", file=sys.stderr)
        # At exit, Python would try once more to write what is left.
        os._exit(2)
    sys.exit(code)


if __name__ == "__main__":
    run()
