import json

import pytest

OPS = "op,versions\nAbs,1 6 13\nClip,1 6 11 13\nGelu,20\n"
RULES = """\
import {abs} from './ops';
const TYPES = ['float32', 'int32', 'bool'];
export const CPU_OP_RESOLVE_RULES: readonly OpSet.ResolveRule[] = [
  ['Abs', '', '6+', abs],
  ['Clip', 'ai.onnx', '6-10', () => new Clip(['a', 'b', 'c', d], [['Min', '', '1', e]])],
  ['Clip', '', '13', clip, parseClip],
  ['Fused', 'com.example', '1+', fused],
];
"""
MAP = """\
export const WEBGPU_OP_RESOLVE_RULES: Map<string, [Run] | [Run, Parse]> = new Map([
  ['Abs', [unary.abs]],
  // ['Clip', [clip]],
  ["BiasAdd", [biasAdd, parse]],
]);
const ARRAYS = new Map([['float32', [Float32Array]]]);
"""


def table(*entries):
    return "const RULES = [\n" + "".join(f"  {entry},\n" for entry in entries) + "];\n"


def versions(opcov, text, name="rules.ts"):
    cells = opcov.cells("--kernels", f"cpu={opcov.write(name, text)}")
    return {(cell["domain"], op): cell["versions"] for (op, _), cell in cells.items()}


def error(opcov, text):
    return opcov.error("report", "--kernels", f"cpu={opcov.write('rules.ts', text)}")


@pytest.mark.parametrize(
    "text",
    [
        RULES,
        RULES.replace("'", '"'),
        RULES.replace("'", "`"),
        RULES.replace(", ", ",\n    // why\n    ").replace("['", "[\n'"),
        RULES.replace("\n", "").replace(", ", ","),
        RULES.replace("abs],", "abs] as const,").replace("'6-10'", "' 6 - 10 '"),
        "\ufeff" + RULES.replace("\n", "\r\n"),
    ],
)
def test_rules_give_domains_and_versions(opcov, text):
    assert versions(opcov, text) == {
        ("ai.onnx", "Abs"): "6+",
        ("ai.onnx", "Clip"): "6-10, 13",
        ("com.example", "Fused"): "1+",
    }


def test_compiled_javascript(opcov):
    text = """\
"use strict";
exports.CPU_OP_RESOLVE_RULES = void 0;
var quote = /['"[]/, url = "https://example.com";
exports.CPU_OP_RESOLVE_RULES = [
    ['Div', '', '7+', function () { return new Op(['bool'], function (a, b) { return a / b; }); }],
];
//# sourceMappingURL=rules.js.map"""
    assert versions(opcov, text, "rules.js") == {("ai.onnx", "Div"): "7+"}


def test_comments_and_strings_hold_no_rules(opcov):
    text = table(
        "// ['A', '', '1+', a],\n /* ['B', '', '1+', b],\n */ ['Abs', '', '6+', abs]",
    )
    text += """const help = "[['C', '', '1+', c]]" + `\n[['D', '', '1+', d]]`;"""
    assert versions(opcov, text) == {("ai.onnx", "Abs"): "6+"}


def test_an_open_selector_covers_later_schemas(opcov):
    rules = opcov.write("cpu/rules.ts", RULES)
    cells = opcov.cells("--declared", opcov.write("ops.csv", OPS), "--kernels", rules, "--opset=20")
    assert (cells["Abs", "cpu"]["state"], cells["Clip", "cpu"]["state"]) == (
        "registered",
        "missing",
    )


def test_each_rule_has_its_line(opcov):
    rules = opcov.write("cpu/rules.ts", RULES)
    report = json.loads(opcov.ok("report", "--kernels", rules, "--format=json"))
    found = [entry for row in report["rows"] for entry in row["cells"][0]["registrations"]]
    assert sorted(entry["origin"]["line"] for entry in found) == [4, 5, 6, 7]


@pytest.mark.parametrize("text", [MAP, MAP.replace("new Map(", "new Map<string, Op<Run>>(\n")])
def test_a_map_gives_names_and_no_versions(opcov, text):
    assert versions(opcov, text) == {("", "Abs"): "", ("", "BiasAdd"): ""}


def test_a_name_in_a_map_joins_the_declared_op_of_any_domain(opcov):
    ops = opcov.write("ops.csv", "op,domain\nAbs,ai.onnx\nBiasAdd,com.example\n")
    cells = opcov.cells("--declared", ops, "--kernels", opcov.write("webgpu/rules.ts", MAP))
    assert [(cell["domain"], cell["state"]) for cell in cells.values()] == [
        ("ai.onnx", "registered"),
        ("com.example", "registered"),
    ]


@pytest.mark.parametrize(
    ("name", "flags", "domains"),
    [
        ("Attention", [], ["com.microsoft"]),
        ("RotaryEmbedding", [], ["com.microsoft"]),
        ("Gelu", [], ["ai.onnx", "com.microsoft"]),
        ("Range", [], ["ai.onnx"]),
        ("Attention", ["--domain=ai.onnx"], ["ai.onnx"]),
    ],
)
def test_a_vendors_op_does_not_join_the_standard_one(opcov, name, flags, domains):
    ops = opcov.write("ops.csv", f"op,domain\n{name},ai.onnx\n{name},com.microsoft\n")
    rules = opcov.write("webgpu/rules.ts", f"const RULES = new Map([['{name}', [run]]]);")
    ended = opcov("report", "--declared", ops, "--kernels", rules, "--format=csv", *flags)
    rows = [line.split(",") for line in ended.out.splitlines()]
    assert [row[0] for row in rows if row[3] == "registered"] == domains


@pytest.mark.parametrize(
    ("path", "backend"), [("lib/webgl/rules.ts", "webgl"), ("backends/npu/rules.ts", "npu")]
)
def test_the_folder_names_the_backend(opcov, path, backend):
    assert ("Abs", backend) in opcov.cells("--kernels", opcov.write(path, RULES))
    assert ("Abs", "mine") in opcov.cells("--kernels", f"mine={path}")


@pytest.mark.parametrize("path", ["rules.ts", "src/rules.ts", "backends/rules.ts"])
def test_any_other_folder_names_no_backend(opcov, path):
    assert "--kernels BACKEND=PATH" in opcov.error("report", "--kernels", opcov.write(path, RULES))


def test_a_package_folder_gives_each_backends_source_and_nothing_else(opcov):
    opcov.write("lib/cpu/op-resolve-rules.ts", table("['Abs', '', '6+', abs]"))
    opcov.write("lib/cpu/op-resolve-rules.js", table("['Stale', '', '6+', stale]"))
    opcov.write("lib/cpu/op-resolve-rules.d.ts", "export declare const RULES: Rule[];")
    opcov.write("lib/wasm/op-resolve-rules.js", table("['Abs', '', '7', abs]"))
    opcov.write("lib/opset.test.js", table("['Fake', '', '1+', fake]"))
    cells = opcov.cells("--kernels", "lib")
    assert {key: cell["versions"] for key, cell in cells.items()} == {
        ("Abs", "cpu"): "6+",
        ("Abs", "wasm"): "7",
    }


@pytest.mark.parametrize(
    "selector", ["", "six", "6-", "+6", "6++", "1-2-3", "10-6", "1,2", "6.5", "1-3+", "9" * 20]
)
def test_a_malformed_selector_is_an_error(opcov, selector):
    message = error(opcov, table(f"['Abs', '', '{selector}', abs]"))
    assert message.startswith("rules.ts:2: the selector of Abs is malformed")
    assert "'6+', '1-10' or '7'" in message


@pytest.mark.parametrize(
    "entry",
    [
        "['Add', '', 7, add]",
        "['Add', DOMAIN, '7+', add]",
        "['Add', `${domain}`, '7+', add]",
        "[name, '', '7+', add]",
        "['Add' + suffix, '', '7+', add]",
        "['Add', '7+', add]",
        "rule('Add')",
    ],
)
def test_an_entry_that_is_no_rule_is_an_error(opcov, entry):
    message = error(opcov, table("['Abs', '', '6+', abs]", entry))
    assert message.startswith("rules.ts:3: cannot read this entry")


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("", "rules.ts: found no resolve rules"),
        (table("// ['Abs', '', '6+', abs]"), "rules.ts: found no resolve rules"),
        (table("['int8', 'int16', 'int32']"), "rules.ts: found no resolve rules"),
        (RULES.removesuffix("];\n"), "rules.ts:3: a bracket here is never closed"),
        (RULES + ")", "rules.ts:9: this ) matches no bracket"),
        (RULES + "/* more", "rules.ts:9: this comment never ends"),
    ],
)
def test_an_empty_or_broken_file_is_an_error(opcov, text, start):
    assert error(opcov, text).startswith(start)


@pytest.mark.parametrize(
    ("text", "state"),
    [
        (table("['Abs', '', '6+', abs]", "...COMMON"), "unknown"),
        (
            "const OWN = [['Neg', '', '6+', neg]];" + table("['Abs', '', '6+', a]", "...OWN"),
            "missing",
        ),
        (RULES + "CPU_OP_RESOLVE_RULES.push(rule);", "unknown"),
        ("const rules = [['Abs', '', '6+', abs]];\nrules.push(['Add', '', '7+', add]);", "unknown"),
        ("const rules = [['Abs', '', '6+', abs]].concat(OTHERS);", "unknown"),
    ],
)
def test_rules_that_cannot_be_followed_leave_the_other_ops_unknown(opcov, text, state):
    opcov.write("ops.txt", "Abs\nOther")
    found = opcov.cells("--declared=ops.txt", "--kernels=cpu=" + opcov.write("rules.ts", text))
    assert (found["Abs", "cpu"]["state"], found["Other", "cpu"]["state"]) == ("registered", state)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (RULES + "CPU_OP_RESOLVE_RULES.splice(0, 1);", "rules.ts:9: this may take a rule out"),
        (RULES + MAP, "are of several backends"),
    ],
)
def test_rules_that_may_not_be_the_backend_s_are_an_error(opcov, text, problem):
    assert problem in error(opcov, text)
