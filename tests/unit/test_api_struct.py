import pytest

from tests.support import cells

C_HEADER = """\
#define CALL
#define STATUS(name, ...) Status*(CALL * name)(__VA_ARGS__) NOEXCEPT
#define RELEASE(type) void(CALL * Release##type)(type * input)
typedef void (*Callback)(int);
typedef struct { int (*Elsewhere)(void); } Other;
struct Api;
struct Api {
  unsigned version;
  const char* (CALL* Plain)(void (*parameter)(int), int (*another)(void));
  /* void (*InComment)(void); } */
  STATUS(ByMacro, int a,
         int b);
  RELEASE(Env);
  Callback ByTypedef;
#if 0
  void (*Dead)(void);
#endif
#ifdef EXTRA
  void (*const Optional)(void);
#endif
  int method(int (*parameter)(int)) { return (*parameter)(1); }
  Other* next;
};
"""

RUST_FILE = """\
pub struct ApiBase { pub Elsewhere: fn() }
#[repr(C)]
pub struct Api {
    #[doc = "pub InString: } \\" {"]
    pub First: unsafe extern "system" fn(parameter: u32) -> *const Other,
    /* /* pub Nested: */ pub InComment: */
    #[cfg(unix)]
    pub Twice: Option<fn()>,
    #[cfg(windows)]
    pub Twice:
        Option<fn()>,
    pub(crate) r#type: fn(&'static str),
    _private: [u8; 0]
}
pub struct Opaque { _unused: [u8; 0] }
"""


def command(opcov, name, text, struct="Api"):
    used = opcov.write("empty.c", "")
    return "api", "--declared", opcov.write(name, text), "--struct", struct, "--used", used


def members(opcov, name, text, *flags):
    return {op for op, _ in cells(opcov.ok(*command(opcov, name, text), *flags, "--format=csv"))}


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_members(opcov, save):
    expected = {"Plain", "ByMacro", "ReleaseEnv", "ByTypedef", "Optional"}
    assert members(opcov, "api.h", save(C_HEADER)) == expected
    assert members(opcov, "lib.rs", save(RUST_FILE)) == {"First", "Twice", "type"}


def test_a_settled_condition_removes_a_member(opcov):
    assert "Optional" not in members(opcov, "api.h", C_HEADER, "--undefine=EXTRA")


@pytest.mark.parametrize(
    "text",
    [
        "typedef struct { void (*A)(); } Api;",
        "typedef struct Api_\n{ void ( * A ) (); } Api;",
        "typedef struct tag Api; struct tag { void (*A)(); };",
        "struct __attribute__((packed)) Api { void (*A)(); };",
        "class EXPORT Api final : Base { public: void (*A)(); };",
        "using Fn = void (*)(); struct Api { Fn A; };",
        "typedef int Fn(void); struct Api { Fn* A; };",
        "struct Api { struct { void (*Inner)(); } part; void (*A)(); };",
        "struct Api { __attribute__((deprecated)) void (*A)(); };",
    ],
)
def test_ways_to_write_a_c_struct(opcov, text):
    assert members(opcov, "api.h", text) == {"A"}


def test_onnx_runtimes_macros_need_no_definition(opcov):
    text = (
        "struct Api { ORT_API2_STATUS(A, int x); ORT_CLASS_RELEASE(B); ORT_API_T(int, C, int); };"
    )
    assert members(opcov, "api.h", text) == {"A", "ReleaseB", "C"}


def test_another_headers_macro_is_an_error_that_its_remedy_cures(opcov):
    text = "struct Api {\n  ENTRY(A, int x);\n};"
    define = "ENTRY(NAME, ...)=void (*NAME)()"
    error = opcov.error(*command(opcov, "api.h", text))
    assert "api.h:2: cannot tell what ENTRY declares" in error
    assert define in error
    assert members(opcov, "api.h", text, "--define", define) == {"A"}


def test_another_headers_type_is_a_warning_that_its_remedy_cures(opcov, caplog):
    text = "struct Api { void (*A)(); PFN_b B; };"
    assert members(opcov, "api.h", text) == {"A"}
    assert "B is left out" in caplog.text
    assert "PFN_b=FUNCTION" in caplog.text
    assert members(opcov, "api.h", text, "--define=PFN_b=FUNCTION") == {"A", "B"}


@pytest.mark.parametrize(
    ("name", "text", "struct", "message"),
    [
        (
            "a.rs",
            RUST_FILE,
            "api",
            "no struct 'api'\n  Give --struct one of: Api, ApiBase, Opaque.",
        ),
        ("a.h", C_HEADER, "Ap", "one of: Api, Other."),
        ("a.h", "struct Api; // struct Api {}", "Api", "It defines none at all"),
        ("a.rs", RUST_FILE, "Opaque", "a.rs:15: struct Opaque has no `pub` fields"),
        ("a.h", "struct Api { int size; };", "Api", "a.h:1: struct Api has no function pointers"),
        ("a.h", "\nstruct Api { void (*A)();", "Api", "a.h:2: struct Api never ends"),
        ("a.h", "struct Api { void (*A)(); };\n/* ", "Api", "a.h:2: this comment never ends"),
        ("a.rs", "struct Api { pub A: F }\n/* /* */", "Api", "a.rs:2: this comment never ends"),
    ],
)
def test_errors(opcov, name, text, struct, message):
    assert message in opcov.error(*command(opcov, name, text, struct))
