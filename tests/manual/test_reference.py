"""The pages that are generated from doc strings."""

import pytest

from dev import cli_reference, reference, starlark
from opcov.cli import main
from opcov.inputs.registry import built_in
from opcov.inputs.roles import ROLES
from opcov.project import history_table, report_table
from tests.e2e.workspace import source_root

ROOT = source_root()
SYMBOLS = starlark.public_symbols(ROOT)


@pytest.mark.parametrize("page", reference.pages(ROOT))
def test_the_page_is_fresh(page):
    if (ROOT / page).read_text("utf-8") != reference.pages(ROOT)[page]:
        pytest.fail(f"{page} is stale.\nRefresh it: {reference.COMMAND}", pytrace=False)


def test_the_rules_have_the_options_that_the_formats_state():
    assert (ROOT / reference.OPTIONS).read_text("utf-8") == reference.options(), reference.COMMAND


@pytest.mark.parametrize(
    ("role", "rule"),
    [
        ("declared", "op_declarations"),
        ("kernels", "kernel_registrations"),
        ("records", "op_records"),
        ("passing", "op_tests"),
        ("results", "op_results"),
        ("waivers", "op_waivers"),
        ("aliases", "op_aliases"),
    ],
)
def test_a_table_of_the_project_file_has_the_keys_of_its_rule(role, rule):
    assert {"plugins", "options", *built_in().options_of(ROLES[role])} <= attributes(rule)


def test_the_report_table_has_the_keys_of_coverage_report():
    # A project file names its inputs and its plug-ins outside that table.
    elsewhere = {"deps", "plugins", "plugin_deps", "**kwargs"}
    assert attributes("coverage_report") - set(report_table.KEYS) == elsewhere


def test_the_history_table_has_the_keys_of_coverage_history():
    assert attributes("coverage_history") == {*history_table.KEYS, "**kwargs"}


def attributes(rule):
    return {field.name for symbol in SYMBOLS if symbol.name == rule for field in symbol.fields}


@pytest.mark.parametrize("symbol", SYMBOLS, ids=lambda symbol: symbol.name)
def test_every_symbol_and_field_has_a_doc(symbol):
    assert symbol.doc
    assert [field.name for field in symbol.fields if not field.doc] == []


@pytest.mark.parametrize("command", main.COMMANDS)
def test_every_flag_has_help(command):
    assert [flag.dest for flag in cli_reference.parser_of(command)._actions if not flag.help] == []


def test_symbols_are_read_as_bazel_sees_them(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/extensions.bzl").write_text(
        'e = module_extension(doc = "E.", tag_classes = {"t": tag_class(doc = "T.", attrs = {})})'
    )
    (tmp_path / "rules/shared.bzl").write_text('COMMON = {"_tool": attr.label(), "b": attr.bool()}')
    (tmp_path / "rules/defs.bzl").write_text('''
load(":shared.bzl", "COMMON")
r = rule(doc = "R.", attrs = COMMON | {"a": attr.label(doc = "A.", mandatory = True)})
def m(name, bare = ["x"], **kwargs):
    """M.

    Args:
      name: Two
        lines.
      **kwargs: More.

    Returns:
      It.
    """
''')
    field = starlark.Field
    assert [(s.name, s.kind, s.doc, s.fields) for s in starlark.public_symbols(tmp_path)] == [
        ("r", "rule", "R.", [field("a", "A.", "label"), field("b", "", "bool", "False")]),
        (
            "m",
            "function",
            "M.\n\nReturns: It.",
            [
                field("name", "Two lines."),
                field("bare", "", "", '["x"]'),
                field("**kwargs", "More.", "", ""),
            ],
        ),
        ("e", "module extension", "E.", []),
        ("e.t", "tag", "T.", []),
    ]
