"""The rows: each measures one piece of work beside its baseline."""

import collections
import functools
import shutil
from collections.abc import Callable, Iterator, Sequence

from benchmark import releases, tenfold, tree
from benchmark.bench import Bench
from benchmark.measure import (
    Command,
    Cost,
    Figure,
    cost,
    faster,
    median_of,
    memory_under,
    memory_within,
    within,
)
from benchmark.model import write_model
from benchmark.project import junit_case, write_junit, write_lines


def _unchanged(bench: Bench) -> Iterator[Figure]:
    workspace = bench.workspace
    yield _actions(workspace.actions(), [])
    # A tenth is the noise.
    yield within("time", *median_of(25, workspace.build, workspace.build_nothing), target=1.1)


def _edit(bench: Bench) -> Iterator[Figure]:
    workspace = bench.workspace

    def after(change: Callable[[], None]) -> Cost:
        change()
        return workspace.build()

    workspace.add_kernel()
    yield _actions(workspace.actions(), ["OpcovExtract", "OpcovMerge", "Genrule"])
    costs = median_of(
        5, lambda: after(workspace.add_kernel), lambda: after(workspace.remove_outputs)
    )
    yield faster("time", *costs, target=15)


def _comment(bench: Bench) -> Iterator[Figure]:
    bench.workspace.add_comment()
    yield _actions(bench.workspace.actions(), ["OpcovExtract"])


def _cpp(bench: Bench) -> Iterator[Figure]:
    flags = _kernels(bench.inputs(2500))
    files = [flag.partition("=")[2] for flag in flags]
    costs = median_of(
        15,
        lambda: bench.opcov("extract", *flags, "--output=facts.pb"),
        lambda: bench.script("line_scanner.py", "facts.json", *files),
    )
    yield within("time", *costs, target=1.5)


def _models(bench: Bench) -> Iterator[Figure]:
    # In the runfiles each model is a link, which neither side should have to follow.
    folder = shutil.copytree(bench.flags.node_model.parent.parent, bench.folder / "models")
    costs = median_of(
        25,
        lambda: bench.opcov("extract", f"--records={folder}", "--output=facts.pb"),
        lambda: bench.onnx_load(folder),
    )
    yield within("time", *costs, target=1)


def _check_costs(bench: Bench, layers: int, runs: int) -> tuple[Cost, Cost]:
    model = write_model(bench.folder / "large.onnx", bench.flags.seed, 2**30, layers)
    check = functools.partial(bench.opcov, "check", model, f"--report={bench.flags.report}")
    return median_of(runs, check, lambda: bench.onnx_load(model))


def _check(bench: Bench) -> Iterator[Figure]:
    ours, baseline = _check_costs(bench, layers=256, runs=15)
    yield faster("time", ours, baseline, target=10)
    yield memory_under("memory", ours, 150)


def _check_nodes(bench: Bench) -> Iterator[Figure]:
    ours, baseline = _check_costs(bench, layers=2**17, runs=3)
    yield faster("time", ours, baseline)
    yield memory_within("memory", ours, baseline)


def _startup(bench: Bench) -> Iterator[Figure]:
    flag = _kernels(bench.inputs(25))[0]
    costs = median_of(
        25,
        lambda: bench.opcov("extract", flag, "--output=facts.pb"),
        lambda: bench.script("import_libraries.py"),
    )
    yield within("time", *costs, target=1.5)


def _scale(bench: Bench) -> Iterator[Figure]:
    today, release = releases.installed(bench)

    def report(opcov: Command, op_count: int) -> Callable[[], Cost]:
        command = [*opcov, "report", *bench.inputs(op_count), "--output=report.md"]
        return functools.partial(cost, command, bench.folder)

    ours, theirs = median_of(3, report(today, 5000), report(release, 5000))
    yield faster("time", ours, theirs, target=3)
    yield memory_within("memory", ours, theirs, target=0.5)
    whole, tenth = median_of(3, report(today, 5000), report(today, 500))
    yield within("time, against a tenth", whole, tenth, target=11)
    yield memory_within("memory, against a tenth", whole, tenth, target=11)
    yield memory_under("memory", whole, 1000)


def _junit(bench: Bench) -> Iterator[Figure]:
    cases = [(f"t{n}__op__Op{n % 200}", f"Op{n % 200}") for n in range(300_000)]
    xml = write_junit(bench.folder / "cases.xml", [junit_case(name) for name, _ in cases])
    rows = [f"{name},{op},passed" for name, op in cases]
    table = write_lines(bench.folder / "cases.csv", ["name,op,outcome", *rows])
    costs = median_of(
        3,
        lambda: bench.opcov("report", f"--results=cpu={xml}", "--output=report.md"),
        lambda: bench.opcov("report", f"--results=cpu={table}", "--output=report.md"),
    )
    yield within("time", *costs, target=2)
    yield memory_within("memory", *costs, target=2)


def _probing(bench: Bench) -> Iterator[Figure]:
    def probe(jobs: int) -> Callable[[], Cost]:
        flags = "--backend=onnxruntime", f"--jobs={jobs}", "--output=probes.csv"
        return lambda: cost([bench.flags.onnx_opcov, "probe", "onnx", *flags], bench.folder)

    saved = bench.folder / "probes.pickle"
    bench.onnx_script("save_probes.py", saved)
    ours, loop = median_of(3, probe(1), lambda: bench.onnx_script("run_models.py", saved))
    yield within("time", ours, loop, target=1.5)
    yield faster("time, on two cores", *median_of(3, probe(2), probe(1)), target=1.7)
    yield memory_under("memory", ours, 1000)


def _probes(bench: Bench) -> Iterator[Figure]:
    script = bench.flags.probes_script
    # The script reads docs/ops below the working directory.
    shutil.copytree(script.parent.parent / "docs/ops", bench.folder / "docs/ops")
    report = functools.partial(bench.opcov, "report", "--results=docs/ops")
    ours, theirs = median_of(9, lambda: report("--output=ops.md"), lambda: bench.script(script))
    yield within("time", ours, theirs, target=1.5)
    yield memory_under("memory", ours, 100)
    report("--output=ops.html")
    report("--output=ops.json")
    for name in ("html", "json"):
        megabytes = (bench.folder / f"ops.{name}").stat().st_size / 1e6
        size = f"{megabytes:.2f} MB"
        yield Figure(f"size as {name.upper()}", size, target="under 2 MB", holds=megabytes < 2)


def _pytorch(bench: Bench) -> Iterator[Figure]:
    yaml = bench.flags.native_functions
    report = "report", f"--declared={yaml}", f"--kernels={yaml}", "--output=pytorch.md"
    costs = median_of(9, lambda: bench.opcov(*report), lambda: bench.torchgen(yaml))
    yield faster("time", *costs, target=1)


def _html(bench: Bench) -> Iterator[Figure]:
    bench.opcov("report", *bench.inputs(5000), "--output=report.pb")
    page, markdown = median_of(
        3,
        lambda: bench.opcov("render", "report.pb", "--output=report.html"),
        lambda: bench.opcov("render", "report.pb", "--output=report.md"),
    )
    yield within("time", page, markdown, target=2)
    yield memory_within("memory", page, markdown)

    def own_page(opcov: Command, report: str) -> Callable[[], Cost]:
        cost([*opcov, "report", *bench.inputs(5000), f"--output={report}"], bench.folder)
        return functools.partial(
            cost, [*opcov, "render", report, "--output=page.html"], bench.folder
        )

    today, release = map(own_page, releases.installed(bench), ("today.pb", "release.pb"))
    yield within("time, against the release", *median_of(3, today, release))


def _page(bench: Bench) -> Iterator[Figure]:
    for op_count in (5000, 500):
        bench.opcov("report", *bench.inputs(op_count), f"--output={op_count}.html")
    times = zip(bench.browse("5000.html"), bench.browse("500.html"), strict=True)
    for (what, limit), (whole, tenth) in zip(
        {"opening": 2, "a key": 0.1}.items(), times, strict=True
    ):
        figure = within(f"{what}, against a tenth", whole, tenth)
        yield figure._replace(target=f"under {limit} s", holds=whole.seconds < limit)


def _kernels(flags: Sequence[str]) -> list[str]:
    return [flag for flag in flags if flag.startswith("--kernels=")]


def _actions(ran: Sequence[str], wanted: Sequence[str]) -> Figure:
    def spell(mnemonics: Sequence[str]) -> str:
        counts = collections.Counter(mnemonics)
        return ", ".join(f"{count} {name}" for name, count in counts.items()) or "0"

    return Figure("actions", spell(ran), target=spell(wanted), holds=sorted(ran) == sorted(wanted))


ROWS: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "unchanged": _unchanged,
    "edit": _edit,
    "comment": _comment,
    "cpp": _cpp,
    "models": _models,
    "check": _check,
    "startup": _startup,
    "scale": _scale,
    "junit": _junit,
    "check-nodes": _check_nodes,
    "html": _html,
    "page": _page,
    "probes": _probes,
    "probing": _probing,
    "pytorch": _pytorch,
    "tenfold": tenfold.row,
    "tree": tree.row,
}
