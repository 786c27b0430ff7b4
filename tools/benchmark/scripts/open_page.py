"""Prints the seconds until Chromium has drawn a page, and those that its slowest key takes."""

import pathlib
import shutil
import statistics
import sys
import time

from playwright.sync_api import sync_playwright

DRAWN = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
# From a key's own time stamp until the frame after it is done.
TIME_KEYS = f"""window.keys = [];
addEventListener("keydown", (key) =>
  keys.push({DRAWN}.then(() => performance.now() - key.timeStamp)))
"""

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    rounds = []
    for _ in range(5):
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        start = time.perf_counter()
        tab.goto(pathlib.Path(sys.argv[1]).resolve().as_uri())
        tab.evaluate(DRAWN)
        opened = time.perf_counter() - start
        tab.evaluate(TIME_KEYS)
        for key in [*"/op12", *["Backspace"] * 4]:
            tab.keyboard.press(key)
            tab.evaluate("Promise.all(keys)")
        rounds.append((opened, max(tab.evaluate("Promise.all(keys)")) / 1000))
        tab.close()
    print(*map(statistics.median, zip(*rounds, strict=True)))
