"""The real report, built in other checkouts: the same bytes, and shared through a remote cache."""

import pytest

from tests.e2e.grpc_cache import grpc_cache
from tests.e2e.workspace import checkout, spawns_in, workspace
from tests.support import data

TARGETS = [f"//docs:coverage{suffix}" for suffix in ("", "_json", "_csv", "_html")]
CASES = {"BUILD": "cases.BUILD.txt", "case_test.bzl": "case_test.bzl"}


def with_few_probes(folder):
    """Returns a checkout whose report probes only two ops, since all would take minutes."""
    build = checkout(folder) / "docs/BUILD.bazel"
    text = build.read_text("utf-8")
    assert text.count("shard_count = 2") == 1
    build.write_text(text.replace("shard_count = 2", 'ops = ["Gather", "LSTM"], shard_count = 1'))
    return folder


def reports(ws):
    return {
        path.name: path.read_bytes() for path in ws.root.glob("bazel-bin/docs/coverage.*[dnvl]")
    }


@pytest.fixture(scope="module")
def on_bazel_7(tmp_path_factory):
    with workspace(with_few_probes(tmp_path_factory.mktemp("old") / "ws"), "7.7.1") as ws:
        spawns, again = ws.spawns(*TARGETS), ws.spawns(*TARGETS)
        return spawns, again, reports(ws), ws.read("bazel-bin/docs/onnxruntime_probes.csv")


def test_bazel_7_with_workspace_builds_it_in_a_sandbox_and_once(on_bazel_7):
    spawns, again, made, probes = on_bazel_7
    assert {spawn["runner"].endswith("-sandbox") for spawn in spawns} == {True}
    assert (again, len(made)) == ([], len(TARGETS))
    # A probe ends alike whichever others run in its process.
    assert set(probes.splitlines()) < set(data("PROBES")[0].read_text("utf-8").splitlines())


def use(ws, *flags):
    """Sets the flags of every build, as a monorepo's .bazelrc does."""
    ws.write("user.bazelrc", "".join(f"build {flag}\n" for flag in flags))


def observed(ws):
    """Returns the files that `observe` left."""
    folder = ws.root / "coverage_observed"
    reports = [*folder.glob("coverage.*"), folder / "results/events.json"]
    return {path.name: path.read_bytes() for path in reports}


def observe(ws, *flags):
    ws.copy_fixtures("cases", CASES)
    ws.serve_observe()
    assert "the XML of" not in ws.ok("run", "//cases:coverage_observe", "--", "--", *flags)
    return observed(ws)


def test_a_second_checkout_gets_every_action_and_every_result_from_the_cache(tmp_path, on_bazel_7):
    log = tmp_path / "tests.json"
    with grpc_cache(tmp_path / "cache") as (server, remote):
        with workspace(with_few_probes(tmp_path / "first")) as first:
            use(first, remote)
            ran = first.spawns(*TARGETS)
            assert not any(spawn.get("cacheHit") for spawn in ran)
            uploading = observe(first)
            use(first)
            with_no_cache = observe(first, "--nocache_test_results")
            assert first.states("coverage_observed/coverage.csv")["Mul cpu"] == "partial"
            assert uploading == with_no_cache

        with workspace(with_few_probes(tmp_path / "deeper" / "second checkout")) as second:
            for download in ("--remote_download_minimal", "--remote_download_toplevel"):
                use(second, remote, download)
                second.ok("clean")
                hits = [spawn.get("cacheHit") for spawn in second.spawns(*TARGETS)]
                assert hits == [True] * len(ran)
                assert observe(second, f"--execution_log_json_file={log}") == with_no_cache
                missed = {
                    each["targetLabel"] for each in spawns_in(log) if not each.get("cacheHit")
                }
                assert missed == {"//cases:t__op__Mul"}, "Bazel caches no failure"
            assert reports(second) == on_bazel_7[2]

            server.terminate()
            server.wait()
            use(second)
            # The variable makes each test one that Bazel must ask the cache for.
            gone = [remote, "--remote_retries=0", "--test_env=AGAIN=1"]
            ended = second.run("run", "//cases:coverage_observe", "--", "--", *gone)
            assert ended.returncode == 2, ended.stdout
            assert "Bazel gave up, with exit code 34" in ended.stdout
            assert observed(second) == with_no_cache
