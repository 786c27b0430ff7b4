"""Inputs that once gave a traceback, or took time out of all proportion to their size."""

import pytest

from tests.unit.kernel_tables import entry, table

MANY = 50_000


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity", "1e999"])
@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("report --results", '{"id": {"testResult": {"label": "//a", "run": %}}}'),
        ("render", '{"format_version": 1, "rows": [{"kind": %}]}'),
    ],
)
def test_a_json_number_that_is_not_finite(opcov, command, text, number):
    message = opcov.error(*command.split(), opcov.write("a.json", text.replace("%", number)))
    assert "a.json:1: the JSON is nested too deeply, or holds NaN or too large a number" in message


def test_half_a_character_in_json(opcov):
    opcov.write(
        "q.json", r'{"type": "RULE", "rule": {"name": "//a:\ud800", "ruleClass": "a_test"}}'
    )
    message = opcov.error("report", "--passing=cpu=q.json")
    assert r"q.json:1: a \u escape in the JSON is half of a character" in message


def test_many_unclosed_uses_of_another_macro(opcov):
    opcov.write("k.cc", "#define OTHER(x) x\n" + "OTHER(" * MANY + "K(Add);")
    assert list(opcov.cells("--kernels=cpu=k.cc", "--macro=K(op)")) == [("Add", "cpu")]


@pytest.mark.parametrize(
    "member",
    ["int " + "a, " * MANY + "b;", "Fn " + "Run, " * MANY + "Run;", "{}" * MANY + ";"],
    ids=["data", "functions", "braces"],
)
def test_a_very_long_member_of_a_struct(opcov, member):
    opcov.write("api.h", f"typedef void (*Fn)(); struct Api {{ {member} Fn Run; }};")
    opcov.write("use.cc", "void f(Api* api) { api->Run(); }")
    found = opcov.cells("--declared=api.h", "--struct=Api", "--used=use.cc")
    assert {key: cell["state"] for key, cell in found.items()} == {("Run", "binding"): "registered"}


def test_an_empty_config_gets_a_warning(opcov, caplog):
    opcov.write("k.cc", table(entry("Add")))
    opcov.ok("reduce", "--config", opcov.write("c", ""), "--kernels=k.cc", "--output=out.cc")
    assert "c: the config asks for no op" in caplog.text


def test_a_malformed_macro_that_the_file_does_not_use(opcov):
    opcov.write("use.cc", "\n#define F(...) __VA_OPT__(a\n")
    message = opcov.error("report", "--struct=Api", "--used=use.cc")
    assert "use.cc:2: a parenthesis here is not closed" in message


def test_a_colon_in_a_labels_repository(opcov):
    message = opcov.error("report", "--passing=cpu=" + opcov.write("t.txt", "@a:b//c:d"))
    assert "t.txt:1: '@a:b//c:d' is not a label" in message


def test_a_badge_of_totals_that_contradict_each_other(opcov):
    backend = '{"name": "cpu", "counted": 1, "unreported": 2}'
    cell = '{"backend": "cpu", "state": "PASSING", "evidence": "EXPECTED", "unreported": 2}'
    rows = f'[{{"op": {{"name": "Add"}}, "cells": [{cell}]}}]'
    opcov.write("r.json", f'{{"format_version": 1, "backends": [{backend}], "rows": {rows}}}')
    assert "0.0% passing" in opcov.ok("render", "r.json", "--format=svg")
