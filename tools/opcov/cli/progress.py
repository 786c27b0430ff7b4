"""A line on the terminal that says what a long run is doing."""

import os
import sys
import threading
import time
from typing import TextIO

from absl import logging

# Seconds before the line first shows, so that a short run shows none, and between redraws.
_DELAY = 0.5
_INTERVAL = 0.1
_ERASE = "\x1b[K"


class Status:
    """Shows a text and the time taken while a `with` block runs, and then erases it.

    It writes only to a terminal, so a pipe or a build sees nothing. A thread draws the line, which
    keeps it moving while one large file is read.
    """

    def __init__(self, text: str = "") -> None:
        self._text = text
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._keep_drawing, args=[sys.stderr], daemon=True)

    def show(self, text: str) -> None:
        """Changes the text."""
        self._text = text

    def __enter__(self) -> "Status":
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._thread.is_alive():
            self._thread.join()

    def _keep_drawing(self, terminal: TextIO) -> None:
        def draw(line: str) -> None:
            # The cursor goes back to the start, where whatever comes next belongs.
            print(_ERASE + line, end="\r", file=terminal, flush=True)

        def make_way(_: object) -> bool:
            draw("")
            return True

        start = time.monotonic()
        if self._done.wait(_DELAY):
            return
        logging.get_absl_logger().addFilter(make_way)
        while True:
            line = f"[{time.monotonic() - start:.0f} s] {self._text}"
            width = os.get_terminal_size(terminal.fileno()).columns or 80
            # One column for each character, as a line that wraps cannot be erased.
            draw("".join(c if " " <= c <= "~" else "?" for c in line[: width - 1]))
            if self._done.wait(_INTERVAL):
                break
        logging.get_absl_logger().removeFilter(make_way)
        draw("")
