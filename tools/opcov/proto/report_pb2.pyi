from opcov.proto import facts_pb2 as _facts_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class State(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNKNOWN: _ClassVar[State]
    WAIVED: _ClassVar[State]
    FLAKY: _ClassVar[State]
    PASSING: _ClassVar[State]
    PARTIAL: _ClassVar[State]
    MISSING: _ClassVar[State]
    FAILING: _ClassVar[State]
    REGISTERED: _ClassVar[State]
    RECORDED: _ClassVar[State]
    CLAIMED: _ClassVar[State]

class Evidence(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NO_TESTS: _ClassVar[Evidence]
    EXPECTED: _ClassVar[Evidence]
    OBSERVED: _ClassVar[Evidence]
    MIXED: _ClassVar[Evidence]
UNKNOWN: State
WAIVED: State
FLAKY: State
PASSING: State
PARTIAL: State
MISSING: State
FAILING: State
REGISTERED: State
RECORDED: State
CLAIMED: State
NO_TESTS: Evidence
EXPECTED: Evidence
OBSERVED: Evidence
MIXED: Evidence

class Settings(_message.Message):
    __slots__ = ("title", "introduction", "command", "backends", "opsets", "op_links", "layout", "source_url", "suites", "marks", "axes", "inherits", "falls_back", "no_functions", "skipped_backends", "source_links")
    class Backend(_message.Message):
        __slots__ = ("name", "title")
        NAME_FIELD_NUMBER: _ClassVar[int]
        TITLE_FIELD_NUMBER: _ClassVar[int]
        name: str
        title: str
        def __init__(self, name: _Optional[str] = ..., title: _Optional[str] = ...) -> None: ...
    class Suite(_message.Message):
        __slots__ = ("name", "title", "row_key", "source", "exclude")
        NAME_FIELD_NUMBER: _ClassVar[int]
        TITLE_FIELD_NUMBER: _ClassVar[int]
        ROW_KEY_FIELD_NUMBER: _ClassVar[int]
        SOURCE_FIELD_NUMBER: _ClassVar[int]
        EXCLUDE_FIELD_NUMBER: _ClassVar[int]
        name: str
        title: str
        row_key: str
        source: str
        exclude: _containers.RepeatedScalarFieldContainer[str]
        def __init__(self, name: _Optional[str] = ..., title: _Optional[str] = ..., row_key: _Optional[str] = ..., source: _Optional[str] = ..., exclude: _Optional[_Iterable[str]] = ...) -> None: ...
    class OpsetsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class OpLinksEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class MarksEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class AxesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class InheritsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class FallsBackEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class SourceLinksEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TITLE_FIELD_NUMBER: _ClassVar[int]
    INTRODUCTION_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    BACKENDS_FIELD_NUMBER: _ClassVar[int]
    OPSETS_FIELD_NUMBER: _ClassVar[int]
    OP_LINKS_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_URL_FIELD_NUMBER: _ClassVar[int]
    SUITES_FIELD_NUMBER: _ClassVar[int]
    MARKS_FIELD_NUMBER: _ClassVar[int]
    AXES_FIELD_NUMBER: _ClassVar[int]
    INHERITS_FIELD_NUMBER: _ClassVar[int]
    FALLS_BACK_FIELD_NUMBER: _ClassVar[int]
    NO_FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_BACKENDS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_LINKS_FIELD_NUMBER: _ClassVar[int]
    title: str
    introduction: str
    command: str
    backends: _containers.RepeatedCompositeFieldContainer[Settings.Backend]
    opsets: _containers.ScalarMap[str, int]
    op_links: _containers.ScalarMap[str, str]
    layout: str
    source_url: str
    suites: _containers.RepeatedCompositeFieldContainer[Settings.Suite]
    marks: _containers.ScalarMap[str, str]
    axes: _containers.ScalarMap[str, str]
    inherits: _containers.ScalarMap[str, str]
    falls_back: _containers.ScalarMap[str, str]
    no_functions: _containers.RepeatedScalarFieldContainer[str]
    skipped_backends: _containers.RepeatedScalarFieldContainer[str]
    source_links: _containers.ScalarMap[str, str]
    def __init__(self, title: _Optional[str] = ..., introduction: _Optional[str] = ..., command: _Optional[str] = ..., backends: _Optional[_Iterable[_Union[Settings.Backend, _Mapping]]] = ..., opsets: _Optional[_Mapping[str, int]] = ..., op_links: _Optional[_Mapping[str, str]] = ..., layout: _Optional[str] = ..., source_url: _Optional[str] = ..., suites: _Optional[_Iterable[_Union[Settings.Suite, _Mapping]]] = ..., marks: _Optional[_Mapping[str, str]] = ..., axes: _Optional[_Mapping[str, str]] = ..., inherits: _Optional[_Mapping[str, str]] = ..., falls_back: _Optional[_Mapping[str, str]] = ..., no_functions: _Optional[_Iterable[str]] = ..., skipped_backends: _Optional[_Iterable[str]] = ..., source_links: _Optional[_Mapping[str, str]] = ...) -> None: ...

class CaseRun(_message.Message):
    __slots__ = ("name", "group", "outcome", "reason", "listed_reason", "opset", "types", "line", "axes", "id", "listed_at")
    class AxesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    LISTED_REASON_FIELD_NUMBER: _ClassVar[int]
    OPSET_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    AXES_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LISTED_AT_FIELD_NUMBER: _ClassVar[int]
    name: str
    group: str
    outcome: _facts_pb2.Result.Outcome
    reason: int
    listed_reason: int
    opset: int
    types: _containers.RepeatedScalarFieldContainer[str]
    line: int
    axes: _containers.ScalarMap[str, str]
    id: int
    listed_at: _facts_pb2.Origin
    def __init__(self, name: _Optional[str] = ..., group: _Optional[str] = ..., outcome: _Optional[_Union[_facts_pb2.Result.Outcome, str]] = ..., reason: _Optional[int] = ..., listed_reason: _Optional[int] = ..., opset: _Optional[int] = ..., types: _Optional[_Iterable[str]] = ..., line: _Optional[int] = ..., axes: _Optional[_Mapping[str, str]] = ..., id: _Optional[int] = ..., listed_at: _Optional[_Union[_facts_pb2.Origin, _Mapping]] = ...) -> None: ...

class Counts(_message.Message):
    __slots__ = ("passed", "failed", "flaky", "lacked", "unjudged", "by_opset")
    class ByOpsetEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: Counts
        def __init__(self, key: _Optional[int] = ..., value: _Optional[_Union[Counts, _Mapping]] = ...) -> None: ...
    PASSED_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    FLAKY_FIELD_NUMBER: _ClassVar[int]
    LACKED_FIELD_NUMBER: _ClassVar[int]
    UNJUDGED_FIELD_NUMBER: _ClassVar[int]
    BY_OPSET_FIELD_NUMBER: _ClassVar[int]
    passed: int
    failed: int
    flaky: int
    lacked: int
    unjudged: int
    by_opset: _containers.MessageMap[int, Counts]
    def __init__(self, passed: _Optional[int] = ..., failed: _Optional[int] = ..., flaky: _Optional[int] = ..., lacked: _Optional[int] = ..., unjudged: _Optional[int] = ..., by_opset: _Optional[_Mapping[int, Counts]] = ...) -> None: ...

class CombinationGroup(_message.Message):
    __slots__ = ("opsets", "types", "axes", "outcome", "claim", "reason")
    class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        PASSED: _ClassVar[CombinationGroup.Outcome]
        WRONG: _ClassVar[CombinationGroup.Outcome]
        REFUSED: _ClassVar[CombinationGroup.Outcome]
        UNJUDGED: _ClassVar[CombinationGroup.Outcome]
        NOT_RUN: _ClassVar[CombinationGroup.Outcome]
        FAILED: _ClassVar[CombinationGroup.Outcome]
        EXPECTED_TO_PASS: _ClassVar[CombinationGroup.Outcome]
        EXPECTED_TO_FAIL: _ClassVar[CombinationGroup.Outcome]
    PASSED: CombinationGroup.Outcome
    WRONG: CombinationGroup.Outcome
    REFUSED: CombinationGroup.Outcome
    UNJUDGED: CombinationGroup.Outcome
    NOT_RUN: CombinationGroup.Outcome
    FAILED: CombinationGroup.Outcome
    EXPECTED_TO_PASS: CombinationGroup.Outcome
    EXPECTED_TO_FAIL: CombinationGroup.Outcome
    class Claim(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        UNSTATED: _ClassVar[CombinationGroup.Claim]
        REGISTERED: _ClassVar[CombinationGroup.Claim]
        NO_KERNEL: _ClassVar[CombinationGroup.Claim]
    UNSTATED: CombinationGroup.Claim
    REGISTERED: CombinationGroup.Claim
    NO_KERNEL: CombinationGroup.Claim
    OPSETS_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    AXES_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    opsets: _containers.RepeatedScalarFieldContainer[int]
    types: _containers.RepeatedScalarFieldContainer[str]
    axes: _containers.RepeatedScalarFieldContainer[str]
    outcome: CombinationGroup.Outcome
    claim: CombinationGroup.Claim
    reason: int
    def __init__(self, opsets: _Optional[_Iterable[int]] = ..., types: _Optional[_Iterable[str]] = ..., axes: _Optional[_Iterable[str]] = ..., outcome: _Optional[_Union[CombinationGroup.Outcome, str]] = ..., claim: _Optional[_Union[CombinationGroup.Claim, str]] = ..., reason: _Optional[int] = ...) -> None: ...

class Verified(_message.Message):
    __slots__ = ("verified", "combinations")
    VERIFIED_FIELD_NUMBER: _ClassVar[int]
    COMBINATIONS_FIELD_NUMBER: _ClassVar[int]
    verified: int
    combinations: int
    def __init__(self, verified: _Optional[int] = ..., combinations: _Optional[int] = ...) -> None: ...

class ProbeCounts(_message.Message):
    __slots__ = ("passed", "failed", "others")
    PASSED_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    OTHERS_FIELD_NUMBER: _ClassVar[int]
    passed: int
    failed: int
    others: Evidence
    def __init__(self, passed: _Optional[int] = ..., failed: _Optional[int] = ..., others: _Optional[_Union[Evidence, str]] = ...) -> None: ...

class AxisCounts(_message.Message):
    __slots__ = ("axes", "types", "counts")
    class AxesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    AXES_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    axes: _containers.ScalarMap[str, str]
    types: _containers.RepeatedScalarFieldContainer[str]
    counts: Counts
    def __init__(self, axes: _Optional[_Mapping[str, str]] = ..., types: _Optional[_Iterable[str]] = ..., counts: _Optional[_Union[Counts, _Mapping]] = ...) -> None: ...

class TestRun(_message.Message):
    __slots__ = ("label", "origin", "evidence", "passed", "failed", "failed_cases", "flaky", "skipped", "reason", "cases", "claims", "probes")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    FAILED_CASES_FIELD_NUMBER: _ClassVar[int]
    FLAKY_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    CASES_FIELD_NUMBER: _ClassVar[int]
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    PROBES_FIELD_NUMBER: _ClassVar[int]
    label: str
    origin: _facts_pb2.Origin
    evidence: Evidence
    passed: int
    failed: int
    failed_cases: _containers.RepeatedScalarFieldContainer[str]
    flaky: int
    skipped: int
    reason: str
    cases: _containers.RepeatedCompositeFieldContainer[CaseRun]
    claims: bool
    probes: bool
    def __init__(self, label: _Optional[str] = ..., origin: _Optional[_Union[_facts_pb2.Origin, _Mapping]] = ..., evidence: _Optional[_Union[Evidence, str]] = ..., passed: _Optional[int] = ..., failed: _Optional[int] = ..., failed_cases: _Optional[_Iterable[str]] = ..., flaky: _Optional[int] = ..., skipped: _Optional[int] = ..., reason: _Optional[str] = ..., cases: _Optional[_Iterable[_Union[CaseRun, _Mapping]]] = ..., claims: _Optional[bool] = ..., probes: _Optional[bool] = ...) -> None: ...

class Cell(_message.Message):
    __slots__ = ("backend", "state", "evidence", "versions", "types", "registered", "behind", "function", "builtin", "conditions", "passed", "failed", "indirect", "registrations", "tests", "records", "waivers", "flaky", "skipped", "composite", "run_time", "fallback", "notes", "by_type", "by_opset", "fails_for", "fails_at", "unavailable", "unreported", "passed_ids", "unpassed_ids", "types_unknown", "unreported_ids", "by_axes", "fails_with", "combinations", "lacked", "unjudged", "lacking", "probes", "verified", "inherited", "lenders")
    class ByTypeEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Counts
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Counts, _Mapping]] = ...) -> None: ...
    class ByOpsetEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: Counts
        def __init__(self, key: _Optional[int] = ..., value: _Optional[_Union[Counts, _Mapping]] = ...) -> None: ...
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    REGISTERED_FIELD_NUMBER: _ClassVar[int]
    BEHIND_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    BUILTIN_FIELD_NUMBER: _ClassVar[int]
    CONDITIONS_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    INDIRECT_FIELD_NUMBER: _ClassVar[int]
    REGISTRATIONS_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    WAIVERS_FIELD_NUMBER: _ClassVar[int]
    FLAKY_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    COMPOSITE_FIELD_NUMBER: _ClassVar[int]
    RUN_TIME_FIELD_NUMBER: _ClassVar[int]
    FALLBACK_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    BY_TYPE_FIELD_NUMBER: _ClassVar[int]
    BY_OPSET_FIELD_NUMBER: _ClassVar[int]
    FAILS_FOR_FIELD_NUMBER: _ClassVar[int]
    FAILS_AT_FIELD_NUMBER: _ClassVar[int]
    UNAVAILABLE_FIELD_NUMBER: _ClassVar[int]
    UNREPORTED_FIELD_NUMBER: _ClassVar[int]
    PASSED_IDS_FIELD_NUMBER: _ClassVar[int]
    UNPASSED_IDS_FIELD_NUMBER: _ClassVar[int]
    TYPES_UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    UNREPORTED_IDS_FIELD_NUMBER: _ClassVar[int]
    BY_AXES_FIELD_NUMBER: _ClassVar[int]
    FAILS_WITH_FIELD_NUMBER: _ClassVar[int]
    COMBINATIONS_FIELD_NUMBER: _ClassVar[int]
    LACKED_FIELD_NUMBER: _ClassVar[int]
    UNJUDGED_FIELD_NUMBER: _ClassVar[int]
    LACKING_FIELD_NUMBER: _ClassVar[int]
    PROBES_FIELD_NUMBER: _ClassVar[int]
    VERIFIED_FIELD_NUMBER: _ClassVar[int]
    INHERITED_FIELD_NUMBER: _ClassVar[int]
    LENDERS_FIELD_NUMBER: _ClassVar[int]
    backend: str
    state: State
    evidence: Evidence
    versions: _containers.RepeatedCompositeFieldContainer[_facts_pb2.VersionRange]
    types: _containers.RepeatedCompositeFieldContainer[_facts_pb2.TypeCombination]
    registered: bool
    behind: bool
    function: bool
    builtin: bool
    conditions: _containers.RepeatedScalarFieldContainer[str]
    passed: int
    failed: int
    indirect: bool
    registrations: _containers.RepeatedCompositeFieldContainer[_facts_pb2.Registration]
    tests: _containers.RepeatedCompositeFieldContainer[TestRun]
    records: _containers.RepeatedScalarFieldContainer[str]
    waivers: _containers.RepeatedCompositeFieldContainer[_facts_pb2.Waiver]
    flaky: int
    skipped: int
    composite: bool
    run_time: bool
    fallback: bool
    notes: _containers.RepeatedCompositeFieldContainer[_facts_pb2.Note]
    by_type: _containers.MessageMap[str, Counts]
    by_opset: _containers.MessageMap[int, Counts]
    fails_for: _containers.RepeatedScalarFieldContainer[str]
    fails_at: _facts_pb2.VersionRange
    unavailable: int
    unreported: int
    passed_ids: bytes
    unpassed_ids: bytes
    types_unknown: bool
    unreported_ids: bytes
    by_axes: _containers.RepeatedCompositeFieldContainer[AxisCounts]
    fails_with: _containers.RepeatedScalarFieldContainer[str]
    combinations: _containers.RepeatedCompositeFieldContainer[CombinationGroup]
    lacked: int
    unjudged: int
    lacking: bool
    probes: ProbeCounts
    verified: Verified
    inherited: bool
    lenders: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, backend: _Optional[str] = ..., state: _Optional[_Union[State, str]] = ..., evidence: _Optional[_Union[Evidence, str]] = ..., versions: _Optional[_Iterable[_Union[_facts_pb2.VersionRange, _Mapping]]] = ..., types: _Optional[_Iterable[_Union[_facts_pb2.TypeCombination, _Mapping]]] = ..., registered: _Optional[bool] = ..., behind: _Optional[bool] = ..., function: _Optional[bool] = ..., builtin: _Optional[bool] = ..., conditions: _Optional[_Iterable[str]] = ..., passed: _Optional[int] = ..., failed: _Optional[int] = ..., indirect: _Optional[bool] = ..., registrations: _Optional[_Iterable[_Union[_facts_pb2.Registration, _Mapping]]] = ..., tests: _Optional[_Iterable[_Union[TestRun, _Mapping]]] = ..., records: _Optional[_Iterable[str]] = ..., waivers: _Optional[_Iterable[_Union[_facts_pb2.Waiver, _Mapping]]] = ..., flaky: _Optional[int] = ..., skipped: _Optional[int] = ..., composite: _Optional[bool] = ..., run_time: _Optional[bool] = ..., fallback: _Optional[bool] = ..., notes: _Optional[_Iterable[_Union[_facts_pb2.Note, _Mapping]]] = ..., by_type: _Optional[_Mapping[str, Counts]] = ..., by_opset: _Optional[_Mapping[int, Counts]] = ..., fails_for: _Optional[_Iterable[str]] = ..., fails_at: _Optional[_Union[_facts_pb2.VersionRange, _Mapping]] = ..., unavailable: _Optional[int] = ..., unreported: _Optional[int] = ..., passed_ids: _Optional[bytes] = ..., unpassed_ids: _Optional[bytes] = ..., types_unknown: _Optional[bool] = ..., unreported_ids: _Optional[bytes] = ..., by_axes: _Optional[_Iterable[_Union[AxisCounts, _Mapping]]] = ..., fails_with: _Optional[_Iterable[str]] = ..., combinations: _Optional[_Iterable[_Union[CombinationGroup, _Mapping]]] = ..., lacked: _Optional[int] = ..., unjudged: _Optional[int] = ..., lacking: _Optional[bool] = ..., probes: _Optional[_Union[ProbeCounts, _Mapping]] = ..., verified: _Optional[_Union[Verified, _Mapping]] = ..., inherited: _Optional[bool] = ..., lenders: _Optional[_Iterable[str]] = ...) -> None: ...

class Row(_message.Message):
    __slots__ = ("op", "kind", "suite", "schemas", "origins", "cells", "custom")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        DECLARED: _ClassVar[Row.Kind]
        UNDECLARED: _ClassVar[Row.Kind]
        SCHEMALESS: _ClassVar[Row.Kind]
        TEST: _ClassVar[Row.Kind]
    DECLARED: Row.Kind
    UNDECLARED: Row.Kind
    SCHEMALESS: Row.Kind
    TEST: Row.Kind
    OP_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SUITE_FIELD_NUMBER: _ClassVar[int]
    SCHEMAS_FIELD_NUMBER: _ClassVar[int]
    ORIGINS_FIELD_NUMBER: _ClassVar[int]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    CUSTOM_FIELD_NUMBER: _ClassVar[int]
    op: _facts_pb2.Op
    kind: Row.Kind
    suite: str
    schemas: _containers.RepeatedCompositeFieldContainer[_facts_pb2.Schema]
    origins: _containers.RepeatedCompositeFieldContainer[_facts_pb2.Origin]
    cells: _containers.RepeatedCompositeFieldContainer[Cell]
    custom: bool
    def __init__(self, op: _Optional[_Union[_facts_pb2.Op, _Mapping]] = ..., kind: _Optional[_Union[Row.Kind, str]] = ..., suite: _Optional[str] = ..., schemas: _Optional[_Iterable[_Union[_facts_pb2.Schema, _Mapping]]] = ..., origins: _Optional[_Iterable[_Union[_facts_pb2.Origin, _Mapping]]] = ..., cells: _Optional[_Iterable[_Union[Cell, _Mapping]]] = ..., custom: _Optional[bool] = ...) -> None: ...

class Backend(_message.Message):
    __slots__ = ("name", "registrations_read", "counted", "registered", "passing", "incomplete", "composite", "traits", "claims", "unreported", "gaps", "unplaced_failures", "falls_back_to", "verified", "verified_by_type", "claimed", "fallback", "inherited", "no_functions")
    class TraitsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class VerifiedByTypeEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Verified
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Verified, _Mapping]] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    REGISTRATIONS_READ_FIELD_NUMBER: _ClassVar[int]
    COUNTED_FIELD_NUMBER: _ClassVar[int]
    REGISTERED_FIELD_NUMBER: _ClassVar[int]
    PASSING_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    COMPOSITE_FIELD_NUMBER: _ClassVar[int]
    TRAITS_FIELD_NUMBER: _ClassVar[int]
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    UNREPORTED_FIELD_NUMBER: _ClassVar[int]
    GAPS_FIELD_NUMBER: _ClassVar[int]
    UNPLACED_FAILURES_FIELD_NUMBER: _ClassVar[int]
    FALLS_BACK_TO_FIELD_NUMBER: _ClassVar[int]
    VERIFIED_FIELD_NUMBER: _ClassVar[int]
    VERIFIED_BY_TYPE_FIELD_NUMBER: _ClassVar[int]
    CLAIMED_FIELD_NUMBER: _ClassVar[int]
    FALLBACK_FIELD_NUMBER: _ClassVar[int]
    INHERITED_FIELD_NUMBER: _ClassVar[int]
    NO_FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    name: str
    registrations_read: bool
    counted: int
    registered: int
    passing: int
    incomplete: _containers.RepeatedScalarFieldContainer[str]
    composite: int
    traits: _containers.ScalarMap[str, str]
    claims: bool
    unreported: int
    gaps: _containers.RepeatedScalarFieldContainer[str]
    unplaced_failures: int
    falls_back_to: str
    verified: Verified
    verified_by_type: _containers.MessageMap[str, Verified]
    claimed: int
    fallback: int
    inherited: int
    no_functions: bool
    def __init__(self, name: _Optional[str] = ..., registrations_read: _Optional[bool] = ..., counted: _Optional[int] = ..., registered: _Optional[int] = ..., passing: _Optional[int] = ..., incomplete: _Optional[_Iterable[str]] = ..., composite: _Optional[int] = ..., traits: _Optional[_Mapping[str, str]] = ..., claims: _Optional[bool] = ..., unreported: _Optional[int] = ..., gaps: _Optional[_Iterable[str]] = ..., unplaced_failures: _Optional[int] = ..., falls_back_to: _Optional[str] = ..., verified: _Optional[_Union[Verified, _Mapping]] = ..., verified_by_type: _Optional[_Mapping[str, Verified]] = ..., claimed: _Optional[int] = ..., fallback: _Optional[int] = ..., inherited: _Optional[int] = ..., no_functions: _Optional[bool] = ...) -> None: ...

class UnattributedFailure(_message.Message):
    __slots__ = ("backend", "record", "test")
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    TEST_FIELD_NUMBER: _ClassVar[int]
    backend: str
    record: str
    test: str
    def __init__(self, backend: _Optional[str] = ..., record: _Optional[str] = ..., test: _Optional[str] = ...) -> None: ...

class Finding(_message.Message):
    __slots__ = ("kind", "op", "backend", "problem", "remedy", "origins", "subject")
    KIND_FIELD_NUMBER: _ClassVar[int]
    OP_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    REMEDY_FIELD_NUMBER: _ClassVar[int]
    ORIGINS_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    kind: str
    op: _facts_pb2.Op
    backend: str
    problem: str
    remedy: str
    origins: _containers.RepeatedCompositeFieldContainer[_facts_pb2.Origin]
    subject: str
    def __init__(self, kind: _Optional[str] = ..., op: _Optional[_Union[_facts_pb2.Op, _Mapping]] = ..., backend: _Optional[str] = ..., problem: _Optional[str] = ..., remedy: _Optional[str] = ..., origins: _Optional[_Iterable[_Union[_facts_pb2.Origin, _Mapping]]] = ..., subject: _Optional[str] = ...) -> None: ...

class Leftover(_message.Message):
    __slots__ = ("count", "problem", "remedy", "intended", "items")
    class Item(_message.Message):
        __slots__ = ("name", "near", "note", "origin")
        NAME_FIELD_NUMBER: _ClassVar[int]
        NEAR_FIELD_NUMBER: _ClassVar[int]
        NOTE_FIELD_NUMBER: _ClassVar[int]
        ORIGIN_FIELD_NUMBER: _ClassVar[int]
        name: str
        near: str
        note: str
        origin: _facts_pb2.Origin
        def __init__(self, name: _Optional[str] = ..., near: _Optional[str] = ..., note: _Optional[str] = ..., origin: _Optional[_Union[_facts_pb2.Origin, _Mapping]] = ...) -> None: ...
    COUNT_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    REMEDY_FIELD_NUMBER: _ClassVar[int]
    INTENDED_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    count: int
    problem: str
    remedy: str
    intended: bool
    items: _containers.RepeatedCompositeFieldContainer[Leftover.Item]
    def __init__(self, count: _Optional[int] = ..., problem: _Optional[str] = ..., remedy: _Optional[str] = ..., intended: _Optional[bool] = ..., items: _Optional[_Iterable[_Union[Leftover.Item, _Mapping]]] = ...) -> None: ...

class Account(_message.Message):
    __slots__ = ("input", "role", "unit", "read", "landed", "leftovers")
    INPUT_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    READ_FIELD_NUMBER: _ClassVar[int]
    LANDED_FIELD_NUMBER: _ClassVar[int]
    LEFTOVERS_FIELD_NUMBER: _ClassVar[int]
    input: str
    role: str
    unit: str
    read: int
    landed: int
    leftovers: _containers.RepeatedCompositeFieldContainer[Leftover]
    def __init__(self, input: _Optional[str] = ..., role: _Optional[str] = ..., unit: _Optional[str] = ..., read: _Optional[int] = ..., landed: _Optional[int] = ..., leftovers: _Optional[_Iterable[_Union[Leftover, _Mapping]]] = ...) -> None: ...

class Report(_message.Message):
    __slots__ = ("format_version", "settings", "backends", "rows", "unattributed_failures", "findings", "baseline", "conventions", "accounts", "reasons", "unavailable_backends")
    FORMAT_VERSION_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    BACKENDS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    UNATTRIBUTED_FAILURES_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    CONVENTIONS_FIELD_NUMBER: _ClassVar[int]
    ACCOUNTS_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    UNAVAILABLE_BACKENDS_FIELD_NUMBER: _ClassVar[int]
    format_version: int
    settings: Settings
    backends: _containers.RepeatedCompositeFieldContainer[Backend]
    rows: _containers.RepeatedCompositeFieldContainer[Row]
    unattributed_failures: _containers.RepeatedCompositeFieldContainer[UnattributedFailure]
    findings: _containers.RepeatedCompositeFieldContainer[Finding]
    baseline: bool
    conventions: _facts_pb2.Conventions
    accounts: _containers.RepeatedCompositeFieldContainer[Account]
    reasons: _containers.RepeatedScalarFieldContainer[str]
    unavailable_backends: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, format_version: _Optional[int] = ..., settings: _Optional[_Union[Settings, _Mapping]] = ..., backends: _Optional[_Iterable[_Union[Backend, _Mapping]]] = ..., rows: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., unattributed_failures: _Optional[_Iterable[_Union[UnattributedFailure, _Mapping]]] = ..., findings: _Optional[_Iterable[_Union[Finding, _Mapping]]] = ..., baseline: _Optional[bool] = ..., conventions: _Optional[_Union[_facts_pb2.Conventions, _Mapping]] = ..., accounts: _Optional[_Iterable[_Union[Account, _Mapping]]] = ..., reasons: _Optional[_Iterable[str]] = ..., unavailable_backends: _Optional[_Iterable[str]] = ...) -> None: ...
