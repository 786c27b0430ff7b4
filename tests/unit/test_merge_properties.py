"""What holds of the merge for any facts."""

import copy
import pathlib
import tempfile

import hypothesis
from hypothesis import strategies as st

from opcov.compare.baseline import baseline
from opcov.compare.changes import changes
from opcov.families.onnx import ONNX
from opcov.inputs.description import source_for
from opcov.inputs.stored import read_report
from opcov.merge.report import merge
from opcov.merge.rows import Rows
from opcov.model import types
from opcov.model.shares import percent
from opcov.proto import facts_pb2 as pb
from opcov.proto.report_pb2 import Settings
from opcov.render import formats

NAMES = st.sampled_from(["Add", "Conv", "Gelu", "Constant"])
BACKENDS = st.sampled_from(["cpu", "CPU", "gpu"])
VERSIONS = st.integers(1, 5)
OPS = st.builds(pb.Op, domain=st.sampled_from(["", "ai.onnx", "com.vendor"]), name=NAMES)
ORIGINS = st.builds(pb.Origin, file=st.sampled_from("ab"), line=st.integers(1, 3))
OUTCOMES = st.sampled_from(pb.Result.Outcome.values())
RECORDS = {"r0": ["Add"], "r1": ["Constant", "Conv"], "r2": ["Add", "Gelu"]}
LABELS = st.builds(
    "//t:{}__{}__backend__{}".format,
    st.sampled_from(["s", "s_failing"]),
    st.sampled_from(["op__Add", "op__Conv", "whole"]),
    BACKENDS,
)


def one(field, message, **fields):
    return st.builds(message, **fields).map(lambda fact: pb.Facts(**{field: [fact]}))


def a_test(label, data):
    test = pb.Test(label=label, expected_to_fail="_failing" in label, data=data)
    return pb.Facts(tests=[test])


def a_record(name):
    uses = [pb.Use(op=pb.Op(domain="ai.onnx", name=op), opset=3) for op in RECORDS[name]]
    return pb.Facts(records=[pb.Record(name=name, uses=uses, origin=pb.Origin(file=name))])


FACT = st.one_of(
    one(
        "declarations",
        pb.Declaration,
        op=OPS,
        origin=ORIGINS,
        schemas=st.lists(st.builds(pb.Schema, since=VERSIONS, function=st.booleans()), max_size=3),
    ),
    one(
        "registrations",
        pb.Registration,
        op=OPS,
        backend=BACKENDS,
        origin=ORIGINS,
        kind=st.sampled_from(pb.Registration.Kind.values()),
        matching=st.sampled_from([pb.Registration.BY_OPSET, pb.Registration.BY_SCHEMA]),
        versions=st.none()
        | st.builds(pb.VersionRange, start=VERSIONS, end=st.none() | st.integers(5, 6)),
        types=st.sampled_from(["", "half", "MLFloat16; (int8, float|bool)"]).map(types.parse),
    ),
    st.builds(a_test, LABELS, st.lists(st.sampled_from(sorted(RECORDS)), max_size=2)),
    st.builds(a_record, st.sampled_from(sorted(RECORDS))),
    one(
        "results",
        pb.Result,
        label=LABELS,
        outcome=st.none() | OUTCOMES,
        cases=st.lists(
            st.builds(pb.Result.Case, name=st.sampled_from(sorted(RECORDS)), outcome=OUTCOMES),
            max_size=2,
        ),
    ),
    one("waivers", pb.Waiver, op=NAMES, backend=BACKENDS, reason=st.just("why")),
)
INPUTS = st.lists(FACT, min_size=4, max_size=25)


def merged(inputs):
    facts = pb.Facts(declarations=[pb.Declaration(op=pb.Op(name="Add"))])
    for more in inputs:
        facts.MergeFrom(more)
    return merge(Rows(facts, Settings()), [ONNX])


@hypothesis.given(INPUTS, st.randoms(use_true_random=False))
def test_order_grouping_and_repeats_change_nothing(inputs, random):
    others = inputs + random.sample(inputs, 3)
    random.shuffle(others)
    # Serialized messages that follow one another read as one.
    group = pb.Facts.FromString(b"".join(facts.SerializeToString() for facts in others[:4]))
    assert formats.render(merged([group, *others[4:]]), "json") == formats.render(
        merged(inputs), "json"
    )


@hypothesis.given(INPUTS)
def test_percentages_stay_within_bounds(inputs):
    for backend in merged(inputs).backends:
        for part in (backend.registered, backend.passing):
            assert part <= backend.counted
            assert not backend.counted or 0 <= float(percent(part, backend.counted)[:-1]) <= 100


@hypothesis.given(INPUTS)
def test_a_report_survives_json_and_equals_its_baseline(inputs):
    report = merged(inputs)
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "report.json")
        path.write_bytes(formats.render(report, "json"))
        assert read_report(source_for(path)) == report
    assert changes(baseline(report), report) == []


@hypothesis.given(INPUTS)
def test_a_cell_is_the_same_whatever_other_backends_have(inputs):
    def cells(report):
        fields = "versions", "types", "registered", "behind", "registrations"
        return {
            (row.op.domain, row.op.name): [getattr(cell, field) for field in fields]
            for row in report.rows
            for cell in row.cells
            if cell.backend == "gpu" and cell.registrations
        }

    twins = copy.deepcopy([facts for facts in inputs if facts.registrations])
    for facts in twins:
        facts.registrations[0].backend = "a" + facts.registrations[0].backend
    assert cells(merged(inputs + twins)) == cells(merged(inputs))
