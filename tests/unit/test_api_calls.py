import json

import pytest

from tests.support import cells

STRUCTS = "".join(
    f"pub struct {name} {{ pub A: F, pub B: F, pub C: F, pub ReleaseEnv: F }}\n"
    for name in ("OrtApi", "OrtTrainingApi", "OrtModelEditorApi")
)


def command(opcov, name, text, struct="OrtApi"):
    declared, source = opcov.write("sys.rs", STRUCTS), opcov.write(name, text)
    return "api", "--declared", declared, "--struct", struct, "--used", source


def used(opcov, name, text, *flags, struct="OrtApi"):
    """Returns the names that are used, declared or not, joined by spaces."""
    found = cells(opcov.ok(*command(opcov, name, text, struct), *flags, "--format=csv"))
    return " ".join(op for (op, _), cell in found.items() if cell["state"] == "registered")


@pytest.mark.parametrize(
    "text",
    [
        "ortsys![A]",
        "let api = unsafe { (*lib.OrtGetApiBase()).GetApi.unwrap()(ORT_API_VERSION) }; (*api).A",
        "let table = ((*base).GetApi)(ORT_API_VERSION); (*table).A.unwrap()()",
        "ortsys![unsafe A(x)?; nonNull(B)]",
        "crate::ortsys! (\r\n  unsafe // why\r\n  A(x))",
        "ortsys![@ort: unsafe A(x) as Result]",
        "(api().A)(x); api().len(); api.await; other.B",
        "fn f(table: &sys::OrtApi) { unsafe { (*table).A.unwrap()(x) } }",
        "impl S { fn f(&self) { (self.raw.as_ref().A)() } } struct S { raw: NonNull<OrtApi> }",
        "// ortsys![B]\n/* /* ortsys![B] */ ortsys![C] */ ortsys![A]",
        'f("\\" ortsys![B]", r#"" ortsys![C]"#, br"\\"); ortsys![A]',
        "f('\"', '\\''); ortsys![A]; g('\"')",
        "fn f<'a>(x: &'a str) { ortsys![A]; g::<'a>() }",
        "macro_rules! m { ($f:ident) => { ortsys![unsafe $f()]; api().$f; ortsys![A] } }",
    ],
)
def test_use_in_rust(opcov, text):
    assert used(opcov, "lib.rs", text) == "A"


@pytest.mark.parametrize(
    "text",
    [
        "api->A(x);",
        "const OrtApi *s = f(x, y), *t; Widget u, v; t->A(); v.B();",
        "void f(const OrtApi* s, Widget t) { g(s, t); s->A(); t.B(); }",
        "class S { const OrtApi *s_, *t_; void f() { t_->A(); } };",
        "namespace n {} S::S() : x_{1}, api_{y} { api_->A(); }",
        "auto* t = (*base->GetApi)(VERSION); t->A();",
        "call(&OrtApi::A); call(&OrtTrainingApi::B); decltype(OrtApi::C) c;",
        "call(&::c::OrtApi::A, &Ort::GetApi);",
        "Ort::GetApi()\n    .A(x); session.B(); this->C(); B();",
        "g_ort -> A (x);",
        "(*ort_api_).A(x); api->B = stub;",
        "keep(GetApi().A);",
        "OrtGetApiBase()->GetApi(VERSION)->A();",
        "void f(const OrtApi& t) { t.A(); } void g(Widget t) { t.B(); }",
        "void f() { const auto& t = GetApi(); { Widget t; t.B(); } t.A(); }",
        "class S { void f() { t_.get()->A(); } std::shared_ptr<OrtApi> t_; };",
        'f("api->B(", R"(" api->C()", \'"\'); api->A(); // api->B()\n/* api->C() */',
        "#if 0\napi->B();\n#else\napi->A();\n#endif",
        "#define FOR_USERS(x) GetApi().A(x)",
        "#define CHECK(call) if (call) abort()\nCHECK(api->A(1, 2));",
        "#define CALL(name, ...) api->name(__VA_ARGS__)\nCALL(A, B);",
    ],
)
def test_use_in_c(opcov, text, caplog):
    assert used(opcov, "wrap.cc", text) == "A"
    assert not caplog.text


@pytest.mark.parametrize(
    ("name", "text", "warned"),
    [
        ("b.cc", "Ort::Env env;\nOrt::Session s(env); Ort::GetApi().A();", True),
        ("b.cc", "using namespace Ort;\nEnv env;", True),
        ("b.rs", "use ort::Session;", True),
        ("b.cc", "namespace Ort { void f() { GetApi().A(); GetApi().B(); Ort::Check(); } }", False),
        ("b.cc", "namespace Ort { void f() { Ort::Check(); Ort::Log(); GetApi().A(); } }", False),
    ],
)
def test_a_binding_that_calls_a_wrapper_may_use_any_member(opcov, caplog, name, text, warned):
    found = cells(opcov.ok(*command(opcov, name, text), "--format=csv"))
    assert ("missing" not in {cell["state"] for cell in found.values()}) == warned
    assert (f"{name}:1: binding mostly calls a wrapper" in caplog.text) == warned


def test_a_pasted_name(opcov):
    text = "#define DROP(T) void drop(T* p) { GetApi().Release##T(p); }\nDROP(Env)"
    assert used(opcov, "wrap.h", text) == "ReleaseEnv"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rs", "ortsys![A]; trainsys![unsafe B()]; editor_api()?.C"),
        ("a.rs", "ortsys![A]; ortsys![@training:\n unsafe B()]; ortsys![@editor: unsafe C()]"),
        (
            "a.rs",
            "fn f() { let api = api(); api.A; } fn g() { let api = training_api()?; api.B; }"
            "fn h() { api::editor().and_then(|api| (api.C)()) }",
        ),
        (
            "a.rs",
            "fn f() { if let Ok(api) = load() { api.B; } api.A; let api = unsafe { &*e() }; api.C }"
            "fn load() -> Result<&'static OrtTrainingApi, E> {} fn e() -> *const OrtModelEditorApi",
        ),
        ("a.cc", "GetApi().A(); GetTrainingApi().B(); GetModelEditorApi().C();"),
        (
            "a.cc",
            "void f(const OrtTrainingApi* api) { api->B(); } void g() { api->A(); }"
            "void h() { auto* api = static_cast<const OrtModelEditorApi*>(p); api->C(); }",
        ),
        ("a.cc", "if (auto api = GetTrainingApi()) { api->B(); } api->A(); editor_api()->C();"),
        ("a.cc", "#define ON(get, f) get().f()\nON(GetApi, A) ON(TrainingApi, B) ON(EditorApi, C)"),
    ],
)
def test_a_member_of_the_same_name_in_another_struct_is_not_use(opcov, name, text):
    assert used(opcov, name, text, struct="OrtApi") == "A"
    assert used(opcov, name, text, struct="OrtTrainingApi") == "B"
    assert used(opcov, name, text, struct="OrtModelEditorApi") == "C"


@pytest.mark.parametrize(
    ("call", "expected"),
    [("ffi", "A"), ("ffi!", "A"), ("ffi![", "A"), ("ffi@x", "B"), ("ffi![@x:", "B"), ("t()", "C")],
)
def test_call_replaces_the_likely_names(opcov, call, expected):
    text = "ffi![unsafe A()]; ffi![@x: B]; (t().C)(); ortsys![ReleaseEnv]"
    assert used(opcov, "a.rs", text, "--call", call) == expected


def test_call_names_a_c_macro_or_variable(opcov):
    text = "CALL(A, x); t->B(); api->C();"
    assert used(opcov, "a.c", text, "--call=CALL", "--call=t->") == "A B"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("\n#define CALL(name) api->name()", "a.h:2: this macro calls a member"),
        ("\ncached_api->A();", "a.h:2: this file does not say which API cached_api is"),
    ],
)
def test_what_may_be_use_gets_a_warning(opcov, caplog, text, warning):
    assert used(opcov, "a.h", text) == ""
    assert warning in caplog.text


def test_members_are_unknown_if_a_directive_cuts_a_macro_that_may_call_them(opcov, caplog):
    text = "#define CALL(name, x) api->name(x)\nCALL(A,\n#if X\n1\n#else\n2\n#endif\n);"
    found = cells(opcov.ok(*command(opcov, "a.cc", text, "OrtApi"), "--format=csv"))
    assert {cell["state"] for cell in found.values()} == {"unknown"}
    assert "a.cc:2: what macros give up to the next directive is not known" in caplog.text


def test_a_variable_named_for_the_main_struct_gets_no_warning(opcov, caplog):
    assert used(opcov, "a.h", "ort_api_->A();", struct="OrtTrainingApi") == ""
    assert not caplog.text


def test_a_use_is_a_registration_with_no_versions_and_with_its_line(opcov):
    out = opcov.ok(*command(opcov, "a.rs", "\nortsys![\n  A]"), "--format=json")
    (use,) = json.loads(out)["rows"][0]["cells"][0]["registrations"]
    assert (use["origin"]["file"], use["origin"]["line"]) == ("a.rs", 3)
    assert "versions" not in use


def test_errors(opcov):
    assert "a.rs:2: this comment never ends" in opcov.error(*command(opcov, "a.rs", "\n/* /* */"))
    assert "is not the name of a macro" in opcov.error(*command(opcov, "a.rs", ""), "--call=a,b")
    assert "missing --struct, --used" in opcov.error("api", "--declared=sys.rs")


@pytest.mark.parametrize(
    "body",
    [
        "((const OrtApi*)raw)->A(); ((const OrtTrainingApi*)raw)->B();",
        "const OrtApi& one(*g); one.A();",
        "const OrtApi* all[2] = {g, g}; all[0]->A();",
    ],
)
def test_casts_references_and_arrays(opcov, body):
    assert used(opcov, "use.cc", f"void f(void* raw) {{ {body} }}") == "A"


def test_members_that_a_header_s_macro_may_call_are_unknown(opcov):
    opcov.write("api.h", "struct ToyApi { void (*Run)(); void (*Stop)(); };")
    opcov.write("b.h", "#define CALL(m) api->m()\nvoid f(ToyApi* api) { api->Run(); }")
    found = opcov.cells("--declared=api.h", "--struct=ToyApi", "--used=c=b.h", "--call=api")
    assert [cell["state"] for cell in found.values()] == ["registered", "unknown"]
