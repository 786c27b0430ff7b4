"""What the tests do with a browser, through Playwright. Key presses and clicks are real ones."""

import json
import os
import shutil

_PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    # One process for all pages starts sooner.
    "fission.autostart": False,
    "general.smoothScroll": False,
}
# Firefox, as distributions build it, cannot emulate these.
_AS_THEY_ARE = dict.fromkeys(
    ("color_scheme", "contrast", "forced_colors", "reduced_motion"), "null"
)


def find(name):
    """Returns the program of an installed browser, or None."""
    return next(filter(None, map(shutil.which, _PROGRAMS[name])), None)


class Browser:
    """A browser with one tab.

    Attributes:
        errors: What pages' scripts have thrown.
        requests: The URLs that the page has asked for.
    """

    def __init__(self, playwright, name, home, *, dark=False):
        # A socket goes in TMPDIR, and Bazel's is too long a path for one.
        own = {"env": {"PATH": os.environ["PATH"], "HOME": str(home)}}
        if name == "firefox":
            scheme = {"layout.css.prefers-color-scheme.content-override": int(not dark)}
            own |= {"channel": "moz-firefox", "firefox_user_prefs": _FIREFOX_PREFERENCES | scheme}
            media = _AS_THEY_ARE
        else:
            media = {"color_scheme": "dark" if dark else "light"}
        self.name, self.errors, self.requests = name, [], []
        self._browser = playwright[name].launch(executable_path=find(name), **own)
        self.tab = self._browser.new_page(**media)
        self.tab.on("pageerror", lambda error: self.errors.append(error))
        self.tab.on("request", lambda request: self.requests.append(request.url))

    def close(self):
        self._browser.close()

    def open(self, url, width=1280, height=1000):
        """Loads a page afresh, even if only the URL's fragment is new."""
        self.tab.goto("about:blank")
        self.tab.set_viewport_size({"width": width, "height": height})
        self.requests.clear()
        self.tab.goto(url)

    def evaluate(self, expression):
        """Returns the value of an expression, or of the promise that it gives."""
        return self.tab.evaluate(expression)

    def press(self, *keys, control=False):
        for key in keys:
            self.tab.keyboard.press("Control+" * control + key)

    def paste(self, selector, text):
        self.tab.fill(selector, text)

    def settle(self):
        """Waits until the page has been drawn."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def until_the_url_changes(self, script):
        """Runs a script such as `history.back()`, and waits for the page to follow."""
        listen = "addEventListener('hashchange', () => done(), {once: true})"
        self.evaluate(f"new Promise(done => {{ {listen}; {script} }})")

    def each(self, selector, expression):
        """Returns an expression's value for each element `e` that matches."""
        matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{matches}.map(e => {expression})")

    def one(self, selector, expression):
        [value] = self.each(selector, expression)
        return value

    def texts(self, selector):
        """Returns the text that each match shows, on one line."""
        return [" ".join(text.split()) for text in self.each(selector, "e.innerText")]

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def click(self, selector):
        self.one(selector, "e.scrollIntoView({block: 'nearest', inline: 'nearest'})")
        box = self.one(selector, "e.getClientRects()[0].toJSON()")
        self.tab.mouse.click(
            round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        )

    def follow(self, selector):
        """Clicks a link to another view of the page, and waits for that."""
        self.evaluate("void (window.followed = new Promise(done => onhashchange = () => done()))")
        self.click(selector)
        self.evaluate("window.followed")

    def choose(self, selector, label):
        """Walks a select to an option with the arrow keys."""
        labels = self.each(f"{selector} option", "e.text")
        steps = labels.index(label) - self.one(selector, "(e.focus(), e.selectedIndex)")
        self.press(*["ArrowDown" if steps > 0 else "ArrowUp"] * abs(steps))
