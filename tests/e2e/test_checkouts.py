"""The real report, built in other checkouts: the same bytes, and shared through a remote cache."""

from tests.e2e.grpc_cache import grpc_cache
from tests.e2e.workspace import checkout, spawns_in, workspace
from tests.support import data

TARGETS = [f"//docs:coverage{suffix}" for suffix in ("", "_json", "_csv", "_html")]
CASES = {"BUILD": "cases.BUILD.txt", "case_test.bzl": "case_test.bzl"}


def assert_same_reports(ws):
    for ours in data("REPORTS"):
        theirs = (ws.root / "bazel-bin/docs" / ours.name).read_bytes()
        assert theirs == ours.read_bytes(), ours.name


def test_bazel_7_with_workspace_gives_the_same_bytes_in_a_sandbox(tmp_path):
    with workspace(checkout(tmp_path / "old"), "7.7.1") as ws:
        spawns = ws.spawns(*TARGETS)
        assert_same_reports(ws)
        assert {spawn["runner"].endswith("-sandbox") for spawn in spawns} == {True}
        assert ws.spawns(*TARGETS) == []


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


def test_a_second_checkout_gets_every_action_and_every_result_from_the_cache(tmp_path):
    log = tmp_path / "tests.json"
    with grpc_cache(tmp_path / "cache") as (server, remote):
        with workspace(checkout(tmp_path / "first")) as first:
            use(first, remote)
            ran = first.spawns(*TARGETS)
            assert not any(spawn.get("cacheHit") for spawn in ran)
            uploading = observe(first)
            use(first)
            with_no_cache = observe(first, "--nocache_test_results")
            assert first.states("coverage_observed/coverage.csv")["Mul cpu"] == "partial"
            assert uploading == with_no_cache

        with workspace(checkout(tmp_path / "deeper" / "second checkout")) as second:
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
            assert_same_reports(second)

            server.terminate()
            server.wait()
            use(second)
            # The variable makes each test one that Bazel must ask the cache for.
            gone = [remote, "--remote_retries=0", "--test_env=AGAIN=1"]
            ended = second.run("run", "//cases:coverage_observe", "--", "--", *gone)
            assert ended.returncode == 2, ended.stdout
            assert "Bazel gave up, with exit code 34" in ended.stdout
            assert observed(second) == with_no_cache
