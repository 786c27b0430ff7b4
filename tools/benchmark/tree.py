"""The row that reads a real ONNX Runtime tree, beside an earlier release."""

from collections.abc import Iterator

from benchmark import releases
from benchmark.bench import Bench
from benchmark.measure import Figure, cost, median_of, within


def row(bench: Bench) -> Iterator[Figure]:
    """Both run precompiled, and write the layout `kernels`."""
    tree = bench.flags.tree
    if not tree:
        yield Figure("time", "not measured: give --tree")
        return
    report = [
        "report",
        "--preset=onnxruntime",
        "--kernels=.",
        f"--declared={bench.flags.schemas}",
        "--layout=kernels",
        f"--output={bench.folder / 'kernels.md'}",
    ]
    today, release = releases.installed(bench)
    costs = median_of(
        9, lambda: cost([*today, *report], tree), lambda: cost([*release, *report], tree)
    )
    # A tenth is the noise.
    yield within("time", *costs, target=1.1)
