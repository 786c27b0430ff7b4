"""Runtimes with no preset: places, near misses, stubs, and `opcov init`."""

import pathlib

import pytest

STATES = {"registered": "+", "missing": "-", "unknown": "?"}


def states(opcov, files, *flags):
    """Returns the states of Add, Exp and Svd, as three signs."""
    for name, text in files.items():
        opcov.write(f"src/{name}", text)
    declared = opcov.write("ops.txt", "Add\nExp\nSvd\n")
    cells = opcov.cells(f"--declared={declared}", "--kernels=cpu=src", *flags)
    return "".join(STATES[cells[op, "cpu"]["state"]] for op in ("Add", "Exp", "Svd"))


UNARY = "#define UNARY(f) void f::run() { go(); }\n"
RUNS = 'UNARY(Exp)\nvoid Add::run() { go(); }\nvoid Svd::run() { throw "no"; }\n'
MATCH = 'match op { x @ ("Add" | "Exp") => go(x), "Svd" => return Err(Unimplemented), }'
DECORATED = '''
@register(
    ("Add", "Exp"), mode="fast"
)
def both(x):
    return x

@register("Svd")
def svd(x):
    """One day."""
    raise NotImplementedError(
        "Svd"
    )
'''


@pytest.mark.parametrize(
    ("name", "text", "selector"),
    [
        ("a.rs", MATCH, "arms op"),
        (
            "a.rs",
            'match a { "Svd" => 1 }\nmatch n.op() { "Add"\n| "Exp" => { go() } }',
            "arms n.op",
        ),
        (
            "a.rs",
            "match k { Op::Add | Op::Exp(_) => go(), Op::Svd => todo!(), o => no(o) }",
            "arms k",
        ),
        ("a.rs", 'reg.put("Add", a); reg.put(\n"Exp", e); // reg.put("Svd")', "calls put"),
        ("a.py", DECORATED, "decorator register"),
        (
            "a.py",
            "@op\ndef Add(): go()\n@op(\n1)\n@other\ndef Exp(): go()\ndef Svd(): go()",
            "decorated op",
        ),
        ("a.py", "OPS: dict = {'Add': 'Svd', \"Exp\": {'Svd': 1}['Svd']}", "keys OPS"),
        ("a.py", "def table():\n    return {'Add': a, 'Exp': e}\nX = {'Svd': s}", "keys table"),
        ("a.py", "def t():\n  def f(): return {'Svd': s}\n  return {'Add': f, 'Exp': f}", "keys t"),
        ("a.py", "OPS['Add'] = a\nOPS['Exp'] = e\nprint(OPS['Svd'])", "keys OPS"),
        ("a.py", "OPS = frozenset(['Add', 'Exp'])\nUNSUPPORTED = ['Svd']", "items OPS"),
        ("a.py", "match kind:\n    case 'Add' | 'Exp':\n        go()\n", "arms kind"),
        ("a.py", "if kind == 'Add' or 'Exp' == kind or size == 'Svd': go()", "compared kind"),
        (
            "a.ts",
            "const OPS: Map<string, F> = new Map([['Add', [a]], ['Exp', 'Svd']]);",
            "keys OPS",
        ),
        (
            "a.ts",
            "switch (t) { case 'Add': case 'Exp': go(); break; case 'Svd': throw e; }",
            "arms t",
        ),
        ("a.cc", 'List ops() const { return {{"Add", "Svd"}, {"Exp"}}; }', "keys ops"),
        (
            "a.cc",
            "switch (t) { case K::Add: case Exp: {go();}\n#if 0\ncase Svd: go();\n#endif\n}",
            "arms t",
        ),
    ],
)
def test_places(opcov, name, text, selector):
    assert states(opcov, {name: text}, f"--select={selector}") == "++-"


@pytest.mark.parametrize(
    ("files", "flag", "expected"),
    [
        ({"a.cc": UNARY + RUNS}, r"--pattern=(?P<op>\w+)::run\(", "+?-"),
        ({"a.cc": UNARY + RUNS}, "--macro={op}::run", "++-"),
        ({"a.h": UNARY, "a.cc": "\n" + RUNS}, "--macro={op}::run", "+?-"),
        ({"a.h": UNARY, "a.cc": RUNS}, "--macro={op}::run", "+?-"),
        ({"a.rs": MATCH}, r'--pattern="(?P<op>\w+)" (?:=>|\|)', "+?-"),
        (
            {"a.py": DECORATED + '@register("Add")\ndef a(): go()'},
            r'--pattern=@register\("(?P<op>\w+)',
            "+?-",
        ),
        ({"a.cc": "REG(A, Add);", "b.cc": "REG_OLD(B, Exp);"}, "--macro=REG(_, op)", "+?-"),
        ({"a.cc": "REG(A, {Add, Exp});"}, "--macro=REG(_, op)", "++-"),
        ({"a.cc": "REG(A, {K_Add, K_Exp});"}, "--macro=REG(_, K_{op})", "++-"),
        ({"a.cc": 'reg("Add");', "b.rs": 'reg("Exp");'}, '--macro=reg("op")', "++-"),
        (
            {"a.h": "#define BOTH(o) REG(A, o)\n", "a.cc": "REG(A, Add);\nBOTH(Exp);"},
            "--macro=REG(_, op)",
            "+?-",
        ),
        (
            {"a.h": "#define ADD_OP(o) R(o)\n", "a.cc": "R(Add);", "b.cc": "{\n  ADD_OP(Exp);\n}"},
            "--macro=R(op)",
            "+?-",
        ),
        ({"a.h": "#define U(o) R(#o)\n", "a.cc": 'R("Add");'}, '--macro=R("op")', "+??"),
        ({"a.h": "#define U(o) R(K_##o)\n", "a.cc": "R(K_Add);"}, "--macro=R(K_{op})", "+??"),
        ({"a.cc": "R(K_Add);", "b.cc": "R(Exp);"}, "--macro=R(K_{op})", "+??"),
        ({"a.cc": "#define U(o) R(K_##o)\nU(Add);"}, "--macro=R(K_{op})", "+--"),
        *(
            ({"a.py": "TABLE = {'Add': a}", name: text}, "--select=keys TABLE", "+?-")
            for name, text in (
                ("b.py", "if n.op_type in ('X', 'Exp'): go()\nop_list = ['Svd']"),
                ("b.py", "match op:\n  case (\n" + "    'Another' |\n" * 20 + "    'Exp'): go()"),
                ("b.rs", 'if matches!(n.op_type, "X" | "Exp") { go() }'),
            )
        ),
        ({"a.cc": "K(Add) { go(); }\nK(Exp) { return NOT_SUPPORTED; }"}, "--macro=K(op)", "+--"),
        ({"a.cc": "K(Add) { if (x) throw e; }\nK(Exp) { go(); throw e; }"}, "--macro=K(op)", "++-"),
        # None of these is a near miss.
        (
            {
                "a.cc": 'REG(Add); // REG_OLD(Exp)\nLOG("REG_OLD(Exp)");\n'
                "REG_UNSUPPORTED(Exp);\nSHAPE(Svd);"
            },
            "--macro=REG(op)",
            "+--",
        ),
    ],
)
def test_near_misses_and_stubs(opcov, files, flag, expected):
    assert states(opcov, files, flag) == expected


BODIES = {
    "--macro={op}::run": ("a.cc", "void Add::run() { go(); }\nvoid Exp::run() { % }"),
    "--macro=K(op)": ("a.cc", "K(Add) { go(); }\nK(Exp)(Context* c) { % }"),
    "--select=arms op": ("a.rs", 'match op { "Add" => go(), "Exp" => %, }'),
    "--select=decorator reg": (
        "a.py",
        '@reg("Add")\ndef a(): go()\n@reg("Exp")\ndef e():\n    %\n',
    ),
    "--select=compared op": ("a.py", 'if op == "Add":\n    go()\nelif op == "Exp":\n    %\n'),
}
C_BODIES = {
    "check_unsupported(x);": "+",
    "throw_if_bad(x);": "+",
    "RunImpl(x);": "+",
    "return MeanSquaredError(a, b);": "+",
    "return ToErrorCode(go(x));": "+",
    "return NO_ERROR;": "+",
    'return unary(x, "dtype not supported");': "+",
    'CHECK(launch(x), "not supported");': "+",
    'LOG(FATAL) << "not implemented";': "-",
    'std::cerr << "no" << std::endl; abort();': "-",
    'printf("not implemented"); return -1;': "-",
    'UNUSED(x); ORT_THROW("no");': "-",
    'TORCH_CHECK(false, "no");': "-",
    'return absl::UnimplementedError("x");': "-",
    'return Status(NOT_IMPLEMENTED, "x");': "-",
    "return kTfLiteError;": "-",
    "return false;": "?",
}
PYTHON_BODIES = {
    "return op.Exp(x, unsupported=False)": "+",
    'r"""One day."""\n    raise NotImplementedError()': "-",
    'why = "no"\n    logger.error("no")\n    raise ValueError(why)': "-",
    'assert False, "no"': "-",
}


@pytest.mark.parametrize(
    ("flag", "body", "state"),
    [
        *((flag, *each) for flag in list(BODIES)[:2] for each in C_BODIES.items()),
        ("--select=arms op", 'exp(x).expect("not supported")', "+"),
        ("--select=arms op", "exp(x).ok_or(Error::Unsupported)", "+"),
        ("--select=arms op", "Err(E::No)?", "-"),
        *((flag, *each) for flag in list(BODIES)[3:] for each in PYTHON_BODIES.items()),
    ],
)
def test_bodies(opcov, flag, body, state):
    name, text = BODIES[flag]
    assert states(opcov, {name: text.replace("%", body)}, flag) == f"+{state}-"


MANY = [f"Op{n}" for n in range(3000)]


@pytest.mark.parametrize(
    ("name", "text", "flag", "expected"),
    [
        (
            "a.py",
            '@reg("Add", "x")\nclass A:\n    def no(self):\n        raise E\n'
            '@reg(domain="x", op="Exp")\ndef e(): go()',
            "--select=decorator reg",
            "++-",
        ),
        (
            "a.py",
            '@reg("Add")\ndef a(): go()\nreg("Exp")(e)\n@reg_v2("Svd")\ndef s(): go()',
            "--select=decorator reg",
            "+??",
        ),
        (
            "a.py",
            "match op:\n  case 'Add':\n    match t:\n      case 'Svd': go()\n  case 'Exp': go()\n"
            "  case 'Svd':\n    raise E\n",
            "--select=arms op",
            "++-",
        ),
        (
            "a.py",
            "if op == 'Add': a()\nelif op in ('Exp', 'X'): e()",
            "--select=compared op",
            "+?-",
        ),
        ("a.py", "T = dict(Add=a)\nT |= {'Exp': e, 'Svd': unsupported}", "--select=keys T", "++-"),
        ("a.py", "T = ['X'] + ['Add']\nT.append('Exp')", "--select=items T", "+?-"),
        ("a.py", "for n in ('Add', 'Exp'):\n    reg(n, go)", "--select=calls reg", "++-"),
        ("a.cc", 'M m = {{Op::Add, a}};\nint n = m.emplace("Exp", e);', "--select=keys m", "+?-"),
        (
            "a.cc",
            'if (op == "Add") a(); else if (op == "Exp") throw e;',
            "--select=compared op",
            "+--",
        ),
        (
            "a.cc",
            'switch (op) { case Exp: LOG("unsupported layout"); case Add: go(); break; case Svd: '
            + "".join(f"case {name}: " for name in MANY[:100])
            + "default: throw e; }",
            "--select=arms op",
            "++-",
        ),
        (
            "a.rs",
            "match op { Op::Add { a } if a > N::Svd => { f(a, b) } Op::Unary(U::Exp) => go() }\n"
            '#[cfg(test)]\nmod tests { fn t() { match op { "Svd" => go() } } }',
            "--select=arms op",
            "++-",
        ),
        (
            "a.rs",
            'match (op, n) { ("Add", 2) => a(), ("Exp", _) => e() }',
            "--select=arms op",
            "++-",
        ),
        ("a.cc", "REG(Add); OLD_REG(Exp); REG2(Svd);", "--macro=REG(op)", "+??"),
        ("a.cc", "REG(Add); REG_LOGICAL(Exp); REG_NO_GRAD(Svd);", "--macro=REG(op)", "+??"),
        ("a.cc", "REG(Add); REG_LOG(Exp); LOG_REG(Svd);", "--macro=REG(op)", "+?-"),
        ("a.py", '@reg("Add", "Exp")\ndef a(): go()', "--select=decorator reg", "+?-"),
        ("a.py", '@reg("x", "Add")\n@reg("x", b="Exp")\ndef a(): a()', "--select=later reg", "++-"),
        ("a.py", '@reg("Exp", None)\ndef e(): go()', "--select=decorator reg", "-+-"),
        ("a.ts", "const T = { Add, Exp(x) { Svd(x); }, X: Svd };", "--select=keys T", "++-"),
        ("a.ts", "function t() { Svd(); return { Add, Exp: null }; }", "--select=keys t", "+?-"),
        ("a.py", "T = {'Add': a, 'Exp': None}\nT['Svd'] = None", "--select=keys T", "+??"),
        ("a.cc", 'M m = {{"Add", a}, {"Exp", nullptr}};', "--select=keys m", "+?-"),
        ("a.rs", 'match op { "Add" => Some(a), "Exp" => None }', "--select=arms op", "+?-"),
        ("a.py", "T = {n: go(n) for n in ('Add', 'Exp')}", "--select=keys T", "++-"),
        ("a.py", "T = {'Add': a, **{n: f for n, f in [('Exp', e)]}}", "--select=keys T", "++-"),
        ("a.py", "T = {'Add': [f for f in fs]}\nfor t in ts: go(T[t])", "--select=keys T", "+--"),
        ("a.py", "T = {'Add': lambda a: f(a) + b}\nT.update(Exp=e)", "--select=keys T", "++-"),
        ("a.ts", "const T = Object.freeze({ Add, async Exp() {} });", "--select=keys T", "++-"),
        ("a.ts", "T.Add = a;\nObject.assign(T, { Exp });\nU.Svd = s;", "--select=keys T", "++-"),
        ("a.ts", "const T = new Map([['Add', a]]);\nT.set('Exp', e);", "--select=keys T", "+?-"),
        ("a.cc", "T[Op::Add] = a; T[Op::Exp] = e; go(T[Op::Svd]);", "--select=keys T", "++-"),
        (
            "a.ts",
            "const T = { Add: (x) => x, Exp: () => { throw e }, Svd: function () { throw e } }",
            "--select=keys T",
            "+--",
        ),
        (
            "a.cc",
            'reg("Add", [](N& n) { throw e; }, add); reg("Exp", [&](N& n) { throw e; });',
            "--select=calls reg",
            "+--",
        ),
        ("a.rs", 'reg("Add", |n| go(n)); reg("Exp", |_, _| todo!());', "--select=calls reg", "+--"),
        # What these add is not known.
        *(
            ("a.py", "T = {'Add': a}\n" + more, "--select=keys T", "+??")
            for more in (
                "T |= {n: e for n in NAMES}",
                "T |= {n.title(): e for n in ['exp']}",
                "T = {**T, **MORE}",
                "T.update(MORE)",
                "T.update(more())",
                "T |= MORE",
                "T = {'X': x} | MORE",
                "T = dict(X=x, **MORE)",
                "for n, f in MORE.items():\n    T[n] = f",
            )
        ),
        ("a.ts", "const T = { Add, ...more };", "--select=keys T", "+??"),
        ("a.cc", 'reg("Add"); for (auto& n : all) { reg(n); }', "--select=calls reg", "+??"),
        ("a.cc", 'reg("Add"); for (auto& t : all) { reg("Exp", t); }', "--select=calls reg", "++-"),
        ("a.cc", 'REG(Kind::Add); REG("vendor::Exp");', "--macro=REG(op)", "?--"),
        ("a.cc", "REG(Kind::Add); REG(a::Kind::Exp);", "--macro=REG({op})", "++-"),
        ("a.rs", 'r.put(Op::Add, a); r.put("Exp", Op::Svd);', "--select=calls put", "++-"),
        ("a.cc", 'reg("Add"); regTyped("Exp");', '--macro=reg("op")', "+?-"),
        (
            "a.cc",
            "template <class T> void Add<T, 2>::run() { go(); }\nauto Exp::run() -> S { go(); }",
            "--macro={op}::run",
            "++-",
        ),
    ],
)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_shapes(opcov, name, text, flag, expected, start, newline):
    assert states(opcov, {name: start + text.replace("\n", newline)}, flag) == expected


def test_a_long_list_of_flags_is_read_once(opcov):
    text = f"int all = {' | '.join(MANY)};\nvoid f() {{ switch (op) {{ case Add: go(); }} }}"
    assert states(opcov, {"a.cc": text}, "--select=arms op") == "+--"


def test_a_near_miss_shows_its_line_and_the_description_that_takes_it(opcov, caplog):
    files = {"a.cc": "REG(A, Add);\nREG_OLD(B, Exp);"}
    assert states(opcov, files, "--macro=REG(_, op)") == "+?-"
    assert "Exp (src/a.cc:2)" in caplog.text and "`REG_OLD(_, op, ...)`" in caplog.text
    flags = "--declared=ops.txt", "--kernels=cpu=src", "--macro=REG(_, op)"
    assert opcov("report", *flags, "--fail-on=leftover").code == 1
    assert states(opcov, files, "--macro=REG(_, op)", "--macro=REG_OLD(_, op, ...)") == "++-"


@pytest.mark.parametrize("other", ["K_Exp", "T_Exp", '"Exp"', "Exp"])
def test_each_described_spelling_of_an_op_has_near_misses(opcov, other):
    files = {"a.cc": "REG(K_Add);", "b.cc": f"REG_OLD({other});"}
    macros = "REG(K_{op})", "REG_T(T_{op})", 'REG_NAME("op")', "REG_BARE(op)"
    assert states(opcov, files, *(f"--macro={each}" for each in macros)) == "+?-"


def test_a_negative_registration_is_the_reason(opcov):
    files = {"a.cc": "K(Add);\nK_NONE(Exp);"}
    flags = "--macro=K(op)", "--macro=K_NONE(op) supported=no"
    assert states(opcov, files, *flags) == "+--"
    cell = opcov.cells("--declared=ops.txt", "--kernels=cpu=src", *flags)["Exp", "cpu"]
    assert "K_NONE(Exp)" in cell["notes"]


def test_a_macro_s_name_can_give_the_backend(opcov):
    opcov.write("src/a.cc", "REG_CPU_OP(Add);\nREG_GPU_OP(Exp);\nREG_GPU_OP_OLD(Add);")
    ops = opcov.write("ops.txt", "Add\nExp\n")
    cells = opcov.cells(f"--declared={ops}", "--kernels=src", "--macro=REG_{backend}_OP(op)")
    assert {key: STATES[cell["state"]] for key, cell in cells.items()} == {
        ("Add", "cpu"): "+",
        ("Exp", "cpu"): "-",
        ("Add", "gpu"): "?",
        ("Exp", "gpu"): "+",
    }


def test_a_selector_that_finds_nothing_names_those_that_would(opcov):
    path = opcov.write("a.rs", MATCH)
    assert "`arms op`" in opcov.error("report", f"--kernels=cpu={path}", "--select=arms kind")
    assert "`arms op` (3," in opcov.error("report", "--kernels=cpu=.", "--select=keys TABLE")


def test_a_list_that_feeds_a_table_can_be_selected_too(opcov):
    files = {"a.py": "MORE = ['Exp']\nT = {'Add': a, **{n: e for n in MORE}}"}
    assert states(opcov, files, "--select=keys T", "--select=items MORE") == "++-"


@pytest.mark.parametrize("remedy", ["--macro=U(op)", "--define=U(o)=R(#o)"])
def test_a_header_s_wrapper_that_quotes_the_op_can_be_described(opcov, remedy):
    files = {"a.h": "#define U(o) R(#o)\n", "a.cc": 'R("Add");', "b.cc": "U(Exp);"}
    assert states(opcov, files, '--macro=R("op")', remedy) == "++-"


def test_a_name_in_another_spelling_is_a_near_miss(opcov):
    files = {"a.py": "T = ['Add', 'EXP', '_svd']"}
    assert states(opcov, files, "--select=items T") == "+?-"


@pytest.mark.parametrize(
    ("other", "more", "state"),
    [
        ("Mine", "", "registered"),
        ("FastGelu", "", "unknown"),
        ("FastGelu", 'exclude_ops = ["FastGelu"]', "unknown"),
        ("FastGelu", 'rename = ["Attention -> ai.onnx:Attention"]', "registered"),
        ("FastGelu", 'rename = ["Attention -> com.microsoft:Attention"]', "missing"),
    ],
)
def test_a_vendor_s_op_is_not_taken_for_the_standard_one(opcov, other, more, state):
    opcov.write("ops.csv", "domain,op\nai.onnx,Attention\nai.onnx,Pad\n")
    opcov.write("a.csv", f"backend,op\ncpu,Attention\ncpu,Pad\ncpu,{other}\n")
    tables = '[[declared]]\nsrcs = ["ops.csv"]\n[[kernels]]\nsrcs = ["a.csv"]\n'
    opcov.write("opcov.toml", tables + more)
    text = opcov.ok("report", "--format=csv")
    assert f"ai.onnx,Attention,cpu,{state}," in text and "ai.onnx,Pad,cpu,registered," in text


NAMES = "Abs Add Conv Cos Exp Gather Log Mul Neg Relu Sin Sub".split()


def each(form, names):
    return "\n".join(form.replace("%", name) for name in names) + "\n"


@pytest.mark.parametrize(
    ("files", "registered"),
    [
        (
            {"onnx/eval.rs": "match node.op_type {\n" + each('"%" => go(),', NAMES[:8]) + "}"},
            {"toy": 8},
        ),
        (
            {
                "ops.fbs": "enum OpType : int { " + ", ".join(NAMES) + " }",
                "backend/cpu/a.cc": each("REG_CPU(X, OpType_%);", NAMES[:9]),
                "backend/cpu/b.cc": "REG_CPU_OLD(X, OpType_Sub);",
                "backend/npu/a.cc": each("static Registrar<K<%>> r%(OpType_%);", NAMES[:6]),
                "tests/a.cc": each("REG_CPU(X, OpType_%);", NAMES),
            },
            {"cpu": 10, "npu": 6},
        ),
        (
            {
                "ops.h": each("class % : public Primitive {};", NAMES),
                "backend/cpu/a.cc": each("void %::on_cpu() { go(); }", NAMES),
                "backend/gpu/a.cc": each("void %::on_gpu() { go(); }", NAMES[:5]),
                "backend/metal/a.cc": each("void %::on_gpu() { go(); }", NAMES[5:11])
                + "void Sub::on_gpu() { throw 1; }",
            },
            {"cpu": 12, "metal": 11},
        ),
        ({"onnx.cc": each('if (kind == "%") return go();', NAMES[:7])}, {"toy": 7}),
        ({"onnx.cc": each("REG(Kind::%, K);", NAMES[:6])}, {"toy": 6}),
        ({"onnx.rs": each("register!(%);", NAMES[:6])}, {"toy": 6}),
        ({"onnx.rs": each("all.register(Kind::%, Box::new(go));", NAMES[:6])}, {"toy": 6}),
        (
            # A decorator for each version, and a table that has other ops too.
            {
                "onnx/ops.py": each(
                    '@op("%", 1)\n@op("%", 7)\n@op("%", 13)\ndef f(): go()', NAMES[:9]
                ),
                "onnx/table.py": "VERSIONS = {" + each('"%": [],', NAMES[:10]) + "}",
            },
            {"toy": 9},
        ),
        (
            {"core/kernels/a.cc": 'REGISTER_KERNEL_BUILDER(Name("A").Device(DEVICE_CPU), K);'},
            {"cpu": 1},
        ),
    ],
)
def test_init(opcov, monkeypatch, files, registered):
    for name, text in files.items():
        opcov.write(f"toy/{name}", text)
    monkeypatch.chdir("toy")
    rules = opcov.ok("init", "--bazel")
    compile(rules, "BUILD", "exec")
    assert "kernel_registrations(" in rules
    cells = opcov.cells()
    states = [(backend, cell["state"]) for (_, backend), cell in cells.items()]
    assert {b: states.count((b, "registered")) for b, _ in states} == registered
    assert "unknown" not in {state for _, state in states}

    written = pathlib.Path("opcov.toml").read_bytes()
    assert "is there already" in opcov.error("init")
    assert pathlib.Path("opcov.toml").read_bytes() == written


def test_init_doubts_a_form_that_has_few_of_the_ops_that_the_code_names(opcov):
    opcov.write("onnx/fixes.py", "FIXES = {" + each('"%": fix,', NAMES[:5]) + "}")
    for name in NAMES:
        opcov.write(f"onnx/ops/{name}.py", "def run(): go()")
    assert "partial = True" in opcov.ok("init", "--bazel")
    assert {cell["state"] for cell in opcov.cells().values()} == {"registered", "unknown"}


def test_init_quotes_the_right_line_after_a_form_feed(opcov):
    opcov.write("ops.h", "enum OpType { " + ", ".join(NAMES) + " };")
    opcov.write("cpu/a.cc", "\f\n" + each("REG(OpType_%);", NAMES))
    assert "cpu/a.cc:2: REG(OpType_Abs);" in opcov.ok("init")


def test_init_excludes_nothing_inside_what_it_excludes(opcov):
    opcov.write("ops.h", "enum OpType { " + ", ".join(NAMES) + " };")
    opcov.write("cpu/a.cc", each("REG(OpType_%);", NAMES))
    opcov.write("cpu/third_party/lib/test/a.cc", "")
    assert 'exclude = ["third_party"]' in opcov.ok("init")


def test_init_says_when_it_finds_nothing(opcov):
    opcov.write("a.cc", "int main() {}")
    assert "no list of ops" in opcov.error("init")
    assert not pathlib.Path("opcov.toml").exists()


def test_a_wrapper_that_was_read_is_no_near_miss_for_another_backend(opcov):
    opcov.write("src/a.cc", "#define CPU(o) REG(cpu, o)\nCPU(Exp);\nREG(gpu, Add);\n")
    declared = opcov.write("ops.txt", "Add\nExp\n")
    cells = opcov.cells(f"--declared={declared}", "--kernels=src", "--macro=REG(backend, op)")
    assert [cells["Exp", each]["state"] for each in ("cpu", "gpu")] == ["registered", "missing"]
