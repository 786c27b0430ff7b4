"""What the tests do with a browser, whichever it is. Key presses and clicks are real ones."""

import abc
import json

PATIENCE_SECONDS = 60


class Browser(abc.ABC):
    """A browser with one tab."""

    @abc.abstractmethod
    def open(self, url, width=1280, height=1000, scheme="light"):
        """Loads a page afresh, even if only the URL's fragment is new."""

    @abc.abstractmethod
    def reload(self):
        """Does as the reload button."""

    @abc.abstractmethod
    def evaluate(self, expression):
        """Returns the value of an expression, or of the promise that it gives."""

    @abc.abstractmethod
    def click_at(self, x, y):
        """Clicks a point of the window."""

    @abc.abstractmethod
    def press(self, *keys, control=False):
        """Presses keys, by the names that pages know them by."""

    @abc.abstractmethod
    def screenshot(self):
        """Returns the window as a PNG."""

    @abc.abstractmethod
    def names_of_role(self, role):
        """Returns what a screen reader calls each element that has a role."""

    @abc.abstractmethod
    def errors(self):
        """Returns the errors that pages' scripts have thrown since it was last asked."""

    @abc.abstractmethod
    def close(self):
        """Ends the browser."""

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
        self.click_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))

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
