"""The history's page, and its filters."""

import pathlib

import pytest

TABLES = {
    "1.9": "Add,cpu,float\nAdd,gpu,float\nMul,cpu,float",
    "1.10": "Add,cpu,float;int8\nAdd,gpu,float\nMul,cpu,float\nMul,gpu,float",
    "2.0": "Add,cpu,float;int8\nAdd,gpu,float\nMul,gpu,float",
}


@pytest.fixture
def page(opcov, browser):
    for name, rows in TABLES.items():
        opcov.write("k.csv", f"op,backend,types\n{rows}\n")
        opcov.ok("report", "--kernels=k.csv", f"--output={name}.pb")
    opcov.ok("history", *(f"{name}.pb" for name in TABLES), "--output=history.html")

    def open_page(query="", **window):
        browser.open(pathlib.Path("history.html").resolve().as_uri() + query, **window)
        return browser

    return open_page


def shown(browser, selector):
    texts = browser.each(selector, "e.checkVisibility() ? e.innerText : ''")
    return [" ".join(text.split()) for text in texts if text]


def test_the_newest_release_is_first(page):
    browser = page()
    assert shown(browser, "article :is(h3, h4, tbody tr)") == [
        *("2.0", "Lost", "Mul cpu the op, on float"),
        *("1.10", "New ops", "Mul gpu the op, on float", "New types", "Add cpu type int8"),
    ]
    assert browser.each("figure", "e.dataset.backend") == ["cpu", "gpu"]


def test_a_search_finds_when_a_type_arrived_and_survives_a_reload(page):
    browser = page()
    browser.click("[name=find]")
    browser.press(*"INT8")
    expected = ["Add cpu 1.9 or earlier first seen: the op, on float 1.10 arrived: type int8"]
    assert (shown(browser, "h3"), shown(browser, "#ops tbody tr")) == (["1.10"], expected)
    assert shown(page(browser.evaluate("location.search")), "#ops tbody tr") == expected


def test_a_backend_and_a_range_of_releases(page):
    browser = page("?backend=gpu&until=1.10")
    assert shown(browser, "article :is(h3, tbody tr)") == ["1.10", "Mul gpu the op, on float"]
    assert browser.each("figure", "e.checkVisibility()") == [False, True]
    assert shown(page("?after=1.10"), "h3") == ["2.0"]


def test_a_release_that_the_history_lacks_is_named(page):
    browser = page("?after=0.5")
    assert "has no “0.5”" in browser.text("#status")
    assert shown(browser, "h3") == ["2.0", "1.10"]


@pytest.mark.parametrize(
    ("sought", "ops"),
    [("Add, Mul", "Add Add Mul Mul"), ("onnx::Mul", "Mul Mul"), ("lost", "Mul"), ("int8", "Add")],
)
def test_what_a_search_takes(page, size, sought, ops):
    browser = page(**size)
    browser.paste("[name=find]", sought)
    assert shown(browser, "#ops tbody th") == ops.split()


def test_a_type_is_matched_whole(page, size, opcov):
    opcov.write("k.csv", "op,backend,types\nAdd,cpu,float16\nMul,cpu,bfloat16;uint8\n")
    opcov.ok("report", "--kernels=k.csv", "--output=3.0.pb")
    opcov.ok("history", "1.9.pb", "3.0.pb", "--output=history.html")
    assert shown(page("?find=float16", **size), "#ops tbody th") == ["Add"]
    assert shown(page("?find=int8", **size), "#ops tbody th") == []


def test_back_undoes_one_search(page, size):
    browser = page(**size)
    for sought in ("Add", "Mul"):
        browser.paste("[name=find]", sought)
    browser.evaluate("new Promise(done => { onpopstate = () => done(); history.back() })")
    assert browser.evaluate("location.search") == "?find=Add"
    assert shown(browser, "#ops tbody th") == ["Add", "Add"]


def test_it_fits_a_phone(page):
    assert page(width=360).one("html", "e.scrollWidth <= e.clientWidth")
