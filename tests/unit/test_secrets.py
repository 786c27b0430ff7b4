"""No secret and no home folder reaches a page, a stored file or the terminal."""

import csv
import io
import json
import pathlib
import random
import re
import shlex
import string
import sys
from xml.sax.saxutils import escape, quoteattr

import pytest

from opcov.model.masking import masked
from opcov.model.settings import LAYOUTS
from tests.support import cells
from tests.unit.samples import BAZEL, attempt, events, model, summary

# `%` is the secret, or the name of the user.
SECRETS = [
    "https://u:%@host/a",
    "postgres://%@db:5432",
    "https://u:p/%@host",
    "https://host/m?a=1&token=%&b=2",
    "https://host/m?X-Amz-Signature=%",
    "https://host/m?key=%",
    "Bearer %",
    "Authorization: Basic %",
    "{'Cookie': 'a=1; id=%'}",
    "{'HF_TOKEN': '%', 'N': '1'}",
    '{"apiKey":"a %"}',
    r"{\"client_secret\": \"%\"}",
    "('GITHUB_TOKEN', b'%')",
    "env['DB_PASS'] = '%'",
    "run --api-key % --fast",
    "['run', '--password', '%']",
    "curl -u me:% host",
    "AWS_SECRET_ACCESS_KEY=%",
    "OPENAI_KEY=%",
    "x-api-key: %",
    "password:%",
    "Server=db;Pwd=%;Port=1",
    "mysql -h db -p% ops",
    "sshpass -p '% a' ssh host",
    "['docker', 'login', '-p', '%']",
    "upload --username me -p %",
    "redis-cli -h db -a %",
    "unzip -P % m.zip",
    "user=me pass=%",
    "wrong password '%' for me",
    "the password is %",
    "machine host login me password %",
    "CREATE USER me IDENTIFIED BY '%'",
    "get(url, auth=('me', '%'))",
    "me:%@tcp(db:3306)/ops",
    "<password>%</password>",
    "invalid token: %",
    "ghp_%",
    "hf_%",
    "sk-proj-%",
    "eyJhbGciOiJI.%.abc",
    "-----BEGIN RSA PRIVATE KEY----- % -----END RSA PRIVATE KEY-----",
]
HOMES = [
    "/home/%/m.onnx",
    "/home/%",
    "/Users/Ana %/my/m.onnx",
    r"C:\Users\%\m.onnx",
    r"C:\\Users\\%\\m.onnx",
    "/mnt/c/Users/%/m.onnx",
    "file:///home/%/m.onnx",
    "cc -I/home/%/include",
    "../../home/%/m.onnx",
    "/tmp/pytest-of-%/pytest-1/m.onnx",
    "/root/.cache/bazel/_bazel_%/1/m.onnx",
]
SECRET = "s3cretS3cretS3cretS3"


@pytest.mark.parametrize("template", [*SECRETS, *HOMES])
@pytest.mark.parametrize("around", ["%", "it failed: %, twice", "test_x[%]"])
def test_it_is_masked_once_and_for_all(template, around):
    text = masked(around.replace("%", template.replace("%", SECRET)))
    assert "3cret" not in text
    assert masked(text) == text
    assert text.endswith("]") or "test_x" not in text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GET https://u:pw@host/a?token=abcd&n=1: 401", "GET https://…@host/a?token=…&n=1: 401"),
        ("test_x[/home/u/m.onnx-f16]", "test_x[~/m.onnx-f16]"),
        ("t[password=pw,dtype=f16]", "t[password=…,dtype=f16]"),
        ("t__token=abcd__op__Add", "t__token=…__op__Add"),
        ("cut short at https://u:p", "cut short at https://…"),
        ("/nfs/ana/m.onnx and /nfs/anabel", "~/m.onnx and /nfs/anabel"),
        *(
            (text, text)
            for text in (
                "test_embed[max_tokens=128,eos_token=</s>,token=7]",
                "unexpected token: identifier",
                "the token is too long, and the secret too",
                "//lib/token:tokenizer_test //app/home/ui:test src/home/a.cc",
                "test_token::test_password",
                "https://example.com/home/index https://host:8080/a@b http://[::1]:80",
                "no kernel for key: CPU with signature: (Tensor)",
                "test_mask-softmax-with-a-very-long-name",
                "/rootfs/a PWD=/src",
                "mkdir -p out && pytest -p no:xdist && opt --pass=inline pw=1",
                "docker run -u 1000 -p 8080:80 image",
                "password authentication failed, as the password is too short",
                "the op is identified by name",
                "test_hf_AlbertForMaskedLM_cpu hf_DistilBertForQuestionAnswering",
            )
        ),
    ],
)
def test_what_is_left(monkeypatch, text, expected):
    monkeypatch.setenv("HOME", "/nfs/ana")
    assert masked(text) == expected


class Planter:
    """Makes texts that each hold a new secret or user name."""

    def __init__(self, seed):
        self.random, self.planted = random.Random(seed), []

    def word(self):
        self.planted.append("".join(self.random.choices(string.ascii_letters, k=24)))
        return self.planted[-1]

    def __call__(self):
        return self.random.choice([*SECRETS, *HOMES]).replace("%", self.word())

    def found_in(self, text):
        starts = (text.lower().find(each[:8].lower()) for each in self.planted)
        return [text[max(start - 40, 0) : start + 40] for start in starts if start >= 0]


def xml(plant):
    def said(tag):
        return f"<{tag} message={quoteattr(plant())}>{escape(plant())}</{tag}>"

    cases = (
        f"<testcase name={quoteattr(f't__op__{op}[{plant()}]')} classname={quoteattr(plant())} "
        f"file={quoteattr(plant())}><properties>"
        f'<property name="layout" value={quoteattr(plant())}/>'
        f'<property name="HF_TOKEN" value="{plant.word()}"/>'
        f"</properties>{said(tag)}<system-out>error: {escape(plant())} "
        f"'#x1B[33mHF_TOKEN#x1B[0m': '{plant.word()}'</system-out></testcase>"
        for op in ("Add", "Unknown")
        for tag in ("failure", "error", "skipped", "flakyFailure")
    )
    return (
        f"<testsuites><!-- {plant.word()} --><testsuite name={quoteattr(plant())}>{''.join(cases)}"
        f'<testcase name={quoteattr(plant())}><error message="collection failure">'
        f"{escape(plant())}</error></testcase></testsuite></testsuites>"
    )


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def inputs(plant):
    """Returns each kind of result or list, by its flag and its file."""
    googletest = {
        "name": "Add/0",
        "classname": plant(),
        "value_param": plant(),
        "type_param": plant(),
        "status": "RUN",
        "result": "COMPLETED",
        "failures": [{"failure": plant()}],
    }
    lit = {"name": f"{plant()} :: Add/a-{plant()}", "code": "FAIL", "output": f"error: {plant()}"}
    rows = [
        (plant(), op, outcome, plant(), plant(), plant(), plant.word())
        for op, outcome in (("Add", "fail"), ("Add", "skip"), ("Mul", "pass"), (plant(), "fail"))
    ]
    return {
        ("results", "r.xml"): xml(plant),
        ("results", "g.json"): json.dumps(
            {"tests": 1, "testsuites": [{"name": plant(), "testsuite": [googletest]}]}
        ),
        ("results", "lit.json"): json.dumps({"__version__": [23], "tests": [lit]}),
        ("results", "t.csv"): table("name op outcome reason dtype layout api_key".split(), *rows),
        ("results", "probes.csv"): table(
            "backend_name op_name op_params test_mode supported error_message".split(),
            ("CPU", "Add", f"type=f32,{plant()}", "support", "0", plant()),
        ),
        ("failing", "f.json"): json.dumps([f"test_Mul[{plant()}]"]),
        ("skipped", "s.txt"): f"test_Mul # {plant()}\n",
    }


def all_that_is_written():
    files = (path for path in pathlib.Path("out").rglob("*") if path.is_file())
    return "".join(f"{path}\n{path.read_text('utf-8', 'replace')}" for path in files)


@pytest.mark.parametrize("seed", range(8))
def test_none_is_in_any_output(opcov, caplog, monkeypatch, tmp_path, seed):
    plant = Planter(seed)
    home = tmp_path / "home" / plant.word()
    (tmp_path / "work").mkdir()
    monkeypatch.chdir("work")
    flags = ["--declared", opcov.write("ops.txt", "Add\nMul\n")]
    for (role, name), text in inputs(plant).items():
        flags.append(f"--{role}={name[0]}={opcov.write(home / name, text)}")
    commands = [
        ("extract", *flags, "--output=out/facts.pb"),
        ("report", *flags, "--output=out/r.pb"),
        ("ratchet", "out/r.pb", "--baseline=out/baseline.json", "--update"),
        ("lint", "--report=out/r.pb", "--known-findings=out/known.csv", "--update"),
        ("history", "out/r.pb", "--output=out/history.html"),
        *(("render", "out/r.pb", f"--format={name}") for name in ("html", "json", "csv", "svg")),
        *(("render", "out/r.pb", f"--layout={name}") for name in LAYOUTS),
    ]
    printed = "".join(opcov.ok(*command) for command in commands)
    assert "~/" in printed and "=…" in printed
    assert plant.found_in(printed + all_that_is_written()) == []
    # A message names a file as the user did, so that an editor can open it.
    assert plant.found_in(caplog.text.replace(str(home), "")) == []


@pytest.mark.parametrize("seed", range(4))
def test_none_is_in_the_results_that_observe_saves(opcov, seed):
    plant, label = Planter(seed), "//t:all"
    tried = attempt(label, "FAILED", xml=pathlib.Path(opcov.write("test.xml", xml(plant))))
    tagged = {"targetKind": "py_test rule", "tag": [plant()]}
    configured = {"id": {"targetConfigured": {"label": label}}, "configured": tagged}
    opcov.write("next.json", events(configured, tried, summary(label, "FAILED")))
    flags = "--declared", opcov.write("ops.txt", "Add\n"), "--passing=x=" + opcov.write("t", label)
    bazel = shlex.join([sys.executable, opcov.write("bazel.py", BAZEL)])
    printed = opcov.ok("observe", *flags, f"--bazel={bazel}", "--output-dir=out")
    assert plant.found_in(printed + all_that_is_written()) == []
    saved, live = (opcov.cells(*flags, "--results", each) for each in ("out/results", "next.json"))
    assert saved == live == cells(pathlib.Path("out/coverage.csv").read_text("utf-8"))
    assert saved["Add", "x"]["failed"] == "2"


def results(*ended):
    cases = (
        f"<testcase name={quoteattr(f't__op__Add[{each}]')}>{how}</testcase>" for each, how in ended
    )
    return f'<testsuite name="pytest">{"".join(cases)}</testsuite>'


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/home/u/a/model.onnx", "/home/u/b/model.onnx"),
        ("/home/ana/m.onnx", "/home/bob/m.onnx"),
        ("password=a", "password=b"),
        (f"token={SECRET}a", f"token={SECRET}b"),
    ],
)
def test_two_cases_stay_two(opcov, one, other):
    flags = "--declared", opcov.write("ops.txt", "Add\n"), "--results=x=r.xml"
    for name, ends in (("old", ["", "<failure/>"]), ("new", ["<failure/>", ""])):
        opcov.write("r.xml", results(*zip((one, other), ends, strict=True)))
        opcov.ok("report", *flags, f"--output={name}.json")
    cell = opcov.cells(*flags)["Add", "x"]
    assert (cell["passed"], cell["failed"]) == ("1", "1")
    assert opcov("diff", "old.json", "new.json").code == 1


@pytest.mark.parametrize("template", ["/home/%/m.onnx", f"token={SECRET}%"])
@pytest.mark.parametrize("given", ["r.xml", "r.csv", "r.csv --claims"])
def test_a_baseline_is_the_same_for_any_home_folder_or_secret(opcov, template, given):
    for user in ("ana", "bob"):
        text = template.replace("%", user)
        opcov.write("r.xml", results((text, "")))
        opcov.write("r.csv", table(("name", "op", "outcome"), (f"t[{text}]", "Add", "pass")))
        flags = "--declared", opcov.write("ops.txt", "Add\n"), *f"--results=x={given}".split()
        opcov.ok("report", *flags, "--output=r.json")
        opcov.ok("ratchet", "r.json", f"--baseline={user}.json", "--update")
    assert pathlib.Path("ana.json").read_bytes() == pathlib.Path("bob.json").read_bytes()


@pytest.mark.parametrize(
    ("working", "expected"),
    [("work", "../…/k/k.csv"), ("home/bob/src", "../…/k/k.csv"), ("home/ana/src", "../k/k.csv")],
)
def test_an_input_outside_the_working_folder(opcov, monkeypatch, tmp_path, working, expected):
    kernels = opcov.write(tmp_path / "home/ana/k/k.csv", "op\nAdd\n")
    (tmp_path / working).mkdir(parents=True)
    monkeypatch.chdir(working)
    report = json.loads(opcov.ok("report", f"--kernels=cpu={kernels}", "--format=json"))
    assert report["rows"][0]["cells"][0]["registrations"][0]["origin"]["file"] == expected


def test_saved_verdicts_name_no_home_folder(opcov, tmp_path):
    kernels = opcov.write("k.csv", "op\nAdd\n")
    opcov.ok("report", f"--kernels=cpu={kernels}", "--output=r.json")
    path = opcov.write(tmp_path / "home/ana/m.onnx", model("Add"))
    opcov("check", path, "--report=r.json", "--output=v.json")
    assert json.loads(pathlib.Path("v.json").read_bytes())[0]["model"] == "~/m.onnx"


def test_links_lose_their_credentials_and_still_lead_there(opcov):
    flags = (
        "--kernels=cpu=" + opcov.write("k.csv", "op\nAdd\n"),
        f"--source-url=https://ci:{SECRET}@git.example/ops/blob/main",
        f"--op-link=ai.onnx=https://{SECRET}@docs.example/{{op}}",
        f"--command=make report TOKEN={SECRET}",
    )
    assert SECRET not in opcov.ok("report", *flags, "--format=json")
    page = opcov.ok("report", *flags, "--layout=kernels")
    assert SECRET not in page
    assert "(https://git.example/ops/blob/main/k.csv#L2)" in page


def test_a_project_links_no_folder_by_a_home(opcov):
    opcov.write("k.csv", "op\nAdd\n")
    links = '"/home/ana/up" = "https://up", "./in/" = "https://in"'
    kernels = '[[kernels]]\nsrcs = ["k.csv"]\nbackend = "cpu"\n'
    opcov.write("opcov.toml", f"[report]\nsource_links = {{{links}}}\n{kernels}")
    settings = json.loads(opcov.ok("report", "--format=json"))["settings"]
    assert settings["source_links"] == {"~/up": "https://up", "in": "https://in"}


def test_a_record_whose_name_holds_a_secret_still_joins_its_case(opcov):
    name = f"add_hf_{SECRET}"
    opcov.write(f"models/{name}.onnx", model("Add"))
    opcov.write("r.xml", f'<testsuite><testcase name="{name}"/></testsuite>')
    flags = "--declared", opcov.write("ops.txt", "Add\n"), "--records=models", "--results=x=r.xml"
    assert opcov.cells(*flags)["Add", "x"]["state"] == "passing"
    assert SECRET not in opcov.ok("report", *flags, "--format=json")


@pytest.mark.parametrize("seed", range(3))
def test_a_report_that_was_stored_unmasked(opcov, seed):
    plant = Planter(seed)
    rows = [
        (f"t[LEAK{n}]", op, "fail", "LEAK", "LEAK", "LEAK") for n, op in enumerate(["Add", "?"])
    ]
    opcov.write("r.csv", table("name op outcome reason dtype layout".split(), *rows))
    flags = "--declared", opcov.write("ops.txt", "Add\n"), "--results=x=r.csv", "--format=json"
    stored = opcov.ok("report", *flags, f"--source-url=https://host/{plant.word()}")
    stored = stored.replace(f"host/{plant.planted[0]}", f"{plant.planted[0]}@host")
    first, *rest = re.split("(?i)leak", stored)
    opcov.write("old.json", first + "".join(json.dumps(plant())[1:-1] + " " + t for t in rest))
    assert len(plant.planted) > 5
    formats = "md", "html", "json", "csv"
    printed = "".join(opcov.ok("render", "old.json", f"--format={name}") for name in formats)
    assert plant.found_in(printed) == []


@pytest.mark.parametrize("format_name", ["md", "html", "json", "csv"])
def test_a_sign_that_acts_on_the_text_is_only_text(opcov, format_name):
    signs = "a\u202eb\x9bc\u2066d"
    opcov.write("r.csv", table(("name", "op", "outcome", "reason"), (signs, signs, "fail", signs)))
    page = opcov.ok("report", "--results=x=r.csv", f"--format={format_name}")
    assert "202e" in page
    assert not set(page) & set("\u202e\x9b\u2066")
