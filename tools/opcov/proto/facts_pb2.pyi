from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Origin(_message.Message):
    __slots__ = ("label", "file", "line", "generated")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    GENERATED_FIELD_NUMBER: _ClassVar[int]
    label: str
    file: str
    line: int
    generated: bool
    def __init__(self, label: _Optional[str] = ..., file: _Optional[str] = ..., line: _Optional[int] = ..., generated: _Optional[bool] = ...) -> None: ...

class Op(_message.Message):
    __slots__ = ("domain", "name")
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    domain: str
    name: str
    def __init__(self, domain: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class VersionRange(_message.Message):
    __slots__ = ("start", "end")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class TypeSet(_message.Message):
    __slots__ = ("constraint", "types")
    CONSTRAINT_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    constraint: str
    types: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, constraint: _Optional[str] = ..., types: _Optional[_Iterable[str]] = ...) -> None: ...

class TypeCombination(_message.Message):
    __slots__ = ("slots",)
    SLOTS_FIELD_NUMBER: _ClassVar[int]
    slots: _containers.RepeatedCompositeFieldContainer[TypeSet]
    def __init__(self, slots: _Optional[_Iterable[_Union[TypeSet, _Mapping]]] = ...) -> None: ...

class Parameter(_message.Message):
    __slots__ = ("name", "type", "variadic", "heterogeneous", "optional")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    VARIADIC_FIELD_NUMBER: _ClassVar[int]
    HETEROGENEOUS_FIELD_NUMBER: _ClassVar[int]
    OPTIONAL_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    variadic: bool
    heterogeneous: bool
    optional: bool
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., variadic: _Optional[bool] = ..., heterogeneous: _Optional[bool] = ..., optional: _Optional[bool] = ...) -> None: ...

class Expansion(_message.Message):
    __slots__ = ("opset", "steps", "type_attributes")
    class Step(_message.Message):
        __slots__ = ("op", "inputs", "outputs", "sometimes")
        OP_FIELD_NUMBER: _ClassVar[int]
        INPUTS_FIELD_NUMBER: _ClassVar[int]
        OUTPUTS_FIELD_NUMBER: _ClassVar[int]
        SOMETIMES_FIELD_NUMBER: _ClassVar[int]
        op: Op
        inputs: _containers.RepeatedScalarFieldContainer[str]
        outputs: _containers.RepeatedScalarFieldContainer[str]
        sometimes: bool
        def __init__(self, op: _Optional[_Union[Op, _Mapping]] = ..., inputs: _Optional[_Iterable[str]] = ..., outputs: _Optional[_Iterable[str]] = ..., sometimes: _Optional[bool] = ...) -> None: ...
    class TypeAttributesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    OPSET_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    TYPE_ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    opset: int
    steps: _containers.RepeatedCompositeFieldContainer[Expansion.Step]
    type_attributes: _containers.ScalarMap[str, int]
    def __init__(self, opset: _Optional[int] = ..., steps: _Optional[_Iterable[_Union[Expansion.Step, _Mapping]]] = ..., type_attributes: _Optional[_Mapping[str, int]] = ...) -> None: ...

class Schema(_message.Message):
    __slots__ = ("since", "function", "deprecated", "type_constraints", "inputs", "outputs", "expansions")
    SINCE_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    DEPRECATED_FIELD_NUMBER: _ClassVar[int]
    TYPE_CONSTRAINTS_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    EXPANSIONS_FIELD_NUMBER: _ClassVar[int]
    since: int
    function: bool
    deprecated: bool
    type_constraints: _containers.RepeatedCompositeFieldContainer[TypeSet]
    inputs: _containers.RepeatedCompositeFieldContainer[Parameter]
    outputs: _containers.RepeatedCompositeFieldContainer[Parameter]
    expansions: _containers.RepeatedCompositeFieldContainer[Expansion]
    def __init__(self, since: _Optional[int] = ..., function: _Optional[bool] = ..., deprecated: _Optional[bool] = ..., type_constraints: _Optional[_Iterable[_Union[TypeSet, _Mapping]]] = ..., inputs: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., outputs: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., expansions: _Optional[_Iterable[_Union[Expansion, _Mapping]]] = ...) -> None: ...

class Declaration(_message.Message):
    __slots__ = ("op", "schemas", "function", "private", "schemaless", "origin", "with_kernels")
    OP_FIELD_NUMBER: _ClassVar[int]
    SCHEMAS_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_FIELD_NUMBER: _ClassVar[int]
    SCHEMALESS_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    WITH_KERNELS_FIELD_NUMBER: _ClassVar[int]
    op: Op
    schemas: _containers.RepeatedCompositeFieldContainer[Schema]
    function: bool
    private: bool
    schemaless: bool
    origin: Origin
    with_kernels: bool
    def __init__(self, op: _Optional[_Union[Op, _Mapping]] = ..., schemas: _Optional[_Iterable[_Union[Schema, _Mapping]]] = ..., function: _Optional[bool] = ..., private: _Optional[bool] = ..., schemaless: _Optional[bool] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ..., with_kernels: _Optional[bool] = ...) -> None: ...

class SchemaDump(_message.Message):
    __slots__ = ("declarations", "traits")
    DECLARATIONS_FIELD_NUMBER: _ClassVar[int]
    TRAITS_FIELD_NUMBER: _ClassVar[int]
    declarations: _containers.RepeatedCompositeFieldContainer[Declaration]
    traits: _containers.RepeatedCompositeFieldContainer[Trait]
    def __init__(self, declarations: _Optional[_Iterable[_Union[Declaration, _Mapping]]] = ..., traits: _Optional[_Iterable[_Union[Trait, _Mapping]]] = ...) -> None: ...

class Condition(_message.Message):
    __slots__ = ("text", "conditional", "branch")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    CONDITIONAL_FIELD_NUMBER: _ClassVar[int]
    BRANCH_FIELD_NUMBER: _ClassVar[int]
    text: str
    conditional: int
    branch: int
    def __init__(self, text: _Optional[str] = ..., conditional: _Optional[int] = ..., branch: _Optional[int] = ...) -> None: ...

class Registration(_message.Message):
    __slots__ = ("op", "backend", "kind", "versions", "matching", "types", "conditions", "origin", "composite", "run_time", "custom", "types_unknown", "fallback", "call", "cannot_end", "lender")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KERNEL: _ClassVar[Registration.Kind]
        BUILTIN: _ClassVar[Registration.Kind]
        UNLISTED: _ClassVar[Registration.Kind]
    KERNEL: Registration.Kind
    BUILTIN: Registration.Kind
    UNLISTED: Registration.Kind
    class Matching(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        BY_OPSET: _ClassVar[Registration.Matching]
        BY_SCHEMA: _ClassVar[Registration.Matching]
        UNSTATED: _ClassVar[Registration.Matching]
    BY_OPSET: Registration.Matching
    BY_SCHEMA: Registration.Matching
    UNSTATED: Registration.Matching
    OP_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    MATCHING_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    CONDITIONS_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    COMPOSITE_FIELD_NUMBER: _ClassVar[int]
    RUN_TIME_FIELD_NUMBER: _ClassVar[int]
    CUSTOM_FIELD_NUMBER: _ClassVar[int]
    TYPES_UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    FALLBACK_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    CANNOT_END_FIELD_NUMBER: _ClassVar[int]
    LENDER_FIELD_NUMBER: _ClassVar[int]
    op: Op
    backend: str
    kind: Registration.Kind
    versions: VersionRange
    matching: Registration.Matching
    types: _containers.RepeatedCompositeFieldContainer[TypeCombination]
    conditions: _containers.RepeatedCompositeFieldContainer[Condition]
    origin: Origin
    composite: bool
    run_time: bool
    custom: bool
    types_unknown: str
    fallback: str
    call: str
    cannot_end: bool
    lender: str
    def __init__(self, op: _Optional[_Union[Op, _Mapping]] = ..., backend: _Optional[str] = ..., kind: _Optional[_Union[Registration.Kind, str]] = ..., versions: _Optional[_Union[VersionRange, _Mapping]] = ..., matching: _Optional[_Union[Registration.Matching, str]] = ..., types: _Optional[_Iterable[_Union[TypeCombination, _Mapping]]] = ..., conditions: _Optional[_Iterable[_Union[Condition, _Mapping]]] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ..., composite: _Optional[bool] = ..., run_time: _Optional[bool] = ..., custom: _Optional[bool] = ..., types_unknown: _Optional[str] = ..., fallback: _Optional[str] = ..., call: _Optional[str] = ..., cannot_end: _Optional[bool] = ..., lender: _Optional[str] = ...) -> None: ...

class Use(_message.Message):
    __slots__ = ("op", "opset", "types", "custom", "nested")
    OP_FIELD_NUMBER: _ClassVar[int]
    OPSET_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    CUSTOM_FIELD_NUMBER: _ClassVar[int]
    NESTED_FIELD_NUMBER: _ClassVar[int]
    op: Op
    opset: int
    types: _containers.RepeatedScalarFieldContainer[str]
    custom: bool
    nested: bool
    def __init__(self, op: _Optional[_Union[Op, _Mapping]] = ..., opset: _Optional[int] = ..., types: _Optional[_Iterable[str]] = ..., custom: _Optional[bool] = ..., nested: _Optional[bool] = ...) -> None: ...

class Record(_message.Message):
    __slots__ = ("name", "uses", "origin", "supplier")
    NAME_FIELD_NUMBER: _ClassVar[int]
    USES_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SUPPLIER_FIELD_NUMBER: _ClassVar[int]
    name: str
    uses: _containers.RepeatedCompositeFieldContainer[Use]
    origin: Origin
    supplier: str
    def __init__(self, name: _Optional[str] = ..., uses: _Optional[_Iterable[_Union[Use, _Mapping]]] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ..., supplier: _Optional[str] = ...) -> None: ...

class Test(_message.Message):
    __slots__ = ("label", "expected_to_fail", "keys", "default_backend", "data", "origin", "selected_data", "bazel_label", "name", "id", "folder", "is_case", "skipped", "collected", "is_regex", "axes", "listed_in")
    class KeysEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    LABEL_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_TO_FAIL_FIELD_NUMBER: _ClassVar[int]
    KEYS_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_BACKEND_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SELECTED_DATA_FIELD_NUMBER: _ClassVar[int]
    BAZEL_LABEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    IS_CASE_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    COLLECTED_FIELD_NUMBER: _ClassVar[int]
    IS_REGEX_FIELD_NUMBER: _ClassVar[int]
    AXES_FIELD_NUMBER: _ClassVar[int]
    LISTED_IN_FIELD_NUMBER: _ClassVar[int]
    label: str
    expected_to_fail: bool
    keys: _containers.ScalarMap[str, str]
    default_backend: str
    data: _containers.RepeatedScalarFieldContainer[str]
    origin: Origin
    selected_data: _containers.RepeatedScalarFieldContainer[str]
    bazel_label: str
    name: str
    id: str
    folder: str
    is_case: bool
    skipped: bool
    collected: bool
    is_regex: bool
    axes: _containers.RepeatedScalarFieldContainer[str]
    listed_in: str
    def __init__(self, label: _Optional[str] = ..., expected_to_fail: _Optional[bool] = ..., keys: _Optional[_Mapping[str, str]] = ..., default_backend: _Optional[str] = ..., data: _Optional[_Iterable[str]] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ..., selected_data: _Optional[_Iterable[str]] = ..., bazel_label: _Optional[str] = ..., name: _Optional[str] = ..., id: _Optional[str] = ..., folder: _Optional[str] = ..., is_case: _Optional[bool] = ..., skipped: _Optional[bool] = ..., collected: _Optional[bool] = ..., is_regex: _Optional[bool] = ..., axes: _Optional[_Iterable[str]] = ..., listed_in: _Optional[str] = ...) -> None: ...

class Rest(_message.Message):
    __slots__ = ("backend", "suite", "origin")
    class Suite(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        ANY_COLLECTED: _ClassVar[Rest.Suite]
        COLLECTED: _ClassVar[Rest.Suite]
        COLLECTED_OR_RECORDS: _ClassVar[Rest.Suite]
    ANY_COLLECTED: Rest.Suite
    COLLECTED: Rest.Suite
    COLLECTED_OR_RECORDS: Rest.Suite
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    SUITE_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    backend: str
    suite: Rest.Suite
    origin: Origin
    def __init__(self, backend: _Optional[str] = ..., suite: _Optional[_Union[Rest.Suite, str]] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ...) -> None: ...

class ManifestRow(_message.Message):
    __slots__ = ("test", "record", "origin", "reason")
    TEST_FIELD_NUMBER: _ClassVar[int]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    test: str
    record: str
    origin: Origin
    reason: str
    def __init__(self, test: _Optional[str] = ..., record: _Optional[str] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ..., reason: _Optional[str] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("label", "backend", "outcome", "reason", "overrides_cases", "cases", "origin", "keys", "suite", "fresh", "name", "id", "folder", "unavailable", "earlier_try", "claims", "axes", "open_keys", "run_keys", "probes")
    class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        NO_RESULT: _ClassVar[Result.Outcome]
        PASSED: _ClassVar[Result.Outcome]
        FLAKY: _ClassVar[Result.Outcome]
        FAILED: _ClassVar[Result.Outcome]
    NO_RESULT: Result.Outcome
    PASSED: Result.Outcome
    FLAKY: Result.Outcome
    FAILED: Result.Outcome
    class Case(_message.Message):
        __slots__ = ("name", "group", "outcome", "keys", "reason", "line", "unexpected_pass", "unavailable", "count", "ids", "refused", "unjudged")
        class KeysEntry(_message.Message):
            __slots__ = ("key", "value")
            KEY_FIELD_NUMBER: _ClassVar[int]
            VALUE_FIELD_NUMBER: _ClassVar[int]
            key: str
            value: str
            def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
        NAME_FIELD_NUMBER: _ClassVar[int]
        GROUP_FIELD_NUMBER: _ClassVar[int]
        OUTCOME_FIELD_NUMBER: _ClassVar[int]
        KEYS_FIELD_NUMBER: _ClassVar[int]
        REASON_FIELD_NUMBER: _ClassVar[int]
        LINE_FIELD_NUMBER: _ClassVar[int]
        UNEXPECTED_PASS_FIELD_NUMBER: _ClassVar[int]
        UNAVAILABLE_FIELD_NUMBER: _ClassVar[int]
        COUNT_FIELD_NUMBER: _ClassVar[int]
        IDS_FIELD_NUMBER: _ClassVar[int]
        REFUSED_FIELD_NUMBER: _ClassVar[int]
        UNJUDGED_FIELD_NUMBER: _ClassVar[int]
        name: str
        group: str
        outcome: Result.Outcome
        keys: _containers.ScalarMap[str, str]
        reason: str
        line: int
        unexpected_pass: bool
        unavailable: bool
        count: int
        ids: _containers.RepeatedScalarFieldContainer[int]
        refused: bool
        unjudged: bool
        def __init__(self, name: _Optional[str] = ..., group: _Optional[str] = ..., outcome: _Optional[_Union[Result.Outcome, str]] = ..., keys: _Optional[_Mapping[str, str]] = ..., reason: _Optional[str] = ..., line: _Optional[int] = ..., unexpected_pass: _Optional[bool] = ..., unavailable: _Optional[bool] = ..., count: _Optional[int] = ..., ids: _Optional[_Iterable[int]] = ..., refused: _Optional[bool] = ..., unjudged: _Optional[bool] = ...) -> None: ...
    class KeysEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    LABEL_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    OVERRIDES_CASES_FIELD_NUMBER: _ClassVar[int]
    CASES_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    KEYS_FIELD_NUMBER: _ClassVar[int]
    SUITE_FIELD_NUMBER: _ClassVar[int]
    FRESH_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    UNAVAILABLE_FIELD_NUMBER: _ClassVar[int]
    EARLIER_TRY_FIELD_NUMBER: _ClassVar[int]
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    AXES_FIELD_NUMBER: _ClassVar[int]
    OPEN_KEYS_FIELD_NUMBER: _ClassVar[int]
    RUN_KEYS_FIELD_NUMBER: _ClassVar[int]
    PROBES_FIELD_NUMBER: _ClassVar[int]
    label: str
    backend: str
    outcome: Result.Outcome
    reason: str
    overrides_cases: bool
    cases: _containers.RepeatedCompositeFieldContainer[Result.Case]
    origin: Origin
    keys: _containers.ScalarMap[str, str]
    suite: str
    fresh: bool
    name: str
    id: str
    folder: str
    unavailable: bool
    earlier_try: bool
    claims: bool
    axes: _containers.RepeatedScalarFieldContainer[str]
    open_keys: _containers.RepeatedScalarFieldContainer[str]
    run_keys: _containers.RepeatedScalarFieldContainer[str]
    probes: bool
    def __init__(self, label: _Optional[str] = ..., backend: _Optional[str] = ..., outcome: _Optional[_Union[Result.Outcome, str]] = ..., reason: _Optional[str] = ..., overrides_cases: _Optional[bool] = ..., cases: _Optional[_Iterable[_Union[Result.Case, _Mapping]]] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ..., keys: _Optional[_Mapping[str, str]] = ..., suite: _Optional[str] = ..., fresh: _Optional[bool] = ..., name: _Optional[str] = ..., id: _Optional[str] = ..., folder: _Optional[str] = ..., unavailable: _Optional[bool] = ..., earlier_try: _Optional[bool] = ..., claims: _Optional[bool] = ..., axes: _Optional[_Iterable[str]] = ..., open_keys: _Optional[_Iterable[str]] = ..., run_keys: _Optional[_Iterable[str]] = ..., probes: _Optional[bool] = ...) -> None: ...

class Waiver(_message.Message):
    __slots__ = ("op", "domain", "backend", "reason", "origin")
    OP_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    op: str
    domain: str
    backend: str
    reason: str
    origin: Origin
    def __init__(self, op: _Optional[str] = ..., domain: _Optional[str] = ..., backend: _Optional[str] = ..., reason: _Optional[str] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ...) -> None: ...

class Alias(_message.Message):
    __slots__ = ("name", "op", "origin")
    NAME_FIELD_NUMBER: _ClassVar[int]
    OP_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    name: Op
    op: Op
    origin: Origin
    def __init__(self, name: _Optional[_Union[Op, _Mapping]] = ..., op: _Optional[_Union[Op, _Mapping]] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ...) -> None: ...

class Conventions(_message.Message):
    __slots__ = ("families", "domains", "default_domain", "op_links", "schema_links", "constants", "element_types", "type_spellings", "type_wrapper", "versions_per_op", "op_numbers", "probe_export", "places")
    class OpLinksEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class SchemaLinksEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class TypeSpellingsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class OpNumbersEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: str
        def __init__(self, key: _Optional[int] = ..., value: _Optional[str] = ...) -> None: ...
    FAMILIES_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_DOMAIN_FIELD_NUMBER: _ClassVar[int]
    OP_LINKS_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_LINKS_FIELD_NUMBER: _ClassVar[int]
    CONSTANTS_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_TYPES_FIELD_NUMBER: _ClassVar[int]
    TYPE_SPELLINGS_FIELD_NUMBER: _ClassVar[int]
    TYPE_WRAPPER_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_PER_OP_FIELD_NUMBER: _ClassVar[int]
    OP_NUMBERS_FIELD_NUMBER: _ClassVar[int]
    PROBE_EXPORT_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    families: _containers.RepeatedScalarFieldContainer[str]
    domains: _containers.RepeatedScalarFieldContainer[str]
    default_domain: str
    op_links: _containers.ScalarMap[str, str]
    schema_links: _containers.ScalarMap[str, str]
    constants: _containers.RepeatedScalarFieldContainer[str]
    element_types: _containers.RepeatedScalarFieldContainer[str]
    type_spellings: _containers.ScalarMap[str, str]
    type_wrapper: str
    versions_per_op: bool
    op_numbers: _containers.ScalarMap[int, str]
    probe_export: str
    places: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, families: _Optional[_Iterable[str]] = ..., domains: _Optional[_Iterable[str]] = ..., default_domain: _Optional[str] = ..., op_links: _Optional[_Mapping[str, str]] = ..., schema_links: _Optional[_Mapping[str, str]] = ..., constants: _Optional[_Iterable[str]] = ..., element_types: _Optional[_Iterable[str]] = ..., type_spellings: _Optional[_Mapping[str, str]] = ..., type_wrapper: _Optional[str] = ..., versions_per_op: _Optional[bool] = ..., op_numbers: _Optional[_Mapping[int, str]] = ..., probe_export: _Optional[str] = ..., places: _Optional[_Iterable[str]] = ...) -> None: ...

class Note(_message.Message):
    __slots__ = ("op", "backend", "text", "origin", "kind", "remedy", "like", "form")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        REMARK: _ClassVar[Note.Kind]
        STUB: _ClassVar[Note.Kind]
        NEAR_MISS: _ClassVar[Note.Kind]
        DROPPABLE: _ClassVar[Note.Kind]
    REMARK: Note.Kind
    STUB: Note.Kind
    NEAR_MISS: Note.Kind
    DROPPABLE: Note.Kind
    OP_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    REMEDY_FIELD_NUMBER: _ClassVar[int]
    LIKE_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    op: Op
    backend: str
    text: str
    origin: Origin
    kind: Note.Kind
    remedy: str
    like: str
    form: str
    def __init__(self, op: _Optional[_Union[Op, _Mapping]] = ..., backend: _Optional[str] = ..., text: _Optional[str] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ..., kind: _Optional[_Union[Note.Kind, str]] = ..., remedy: _Optional[str] = ..., like: _Optional[str] = ..., form: _Optional[str] = ...) -> None: ...

class Trait(_message.Message):
    __slots__ = ("backend", "name", "value", "hides_custom_ops", "names_fallback")
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    HIDES_CUSTOM_OPS_FIELD_NUMBER: _ClassVar[int]
    NAMES_FALLBACK_FIELD_NUMBER: _ClassVar[int]
    backend: str
    name: str
    value: str
    hides_custom_ops: bool
    names_fallback: bool
    def __init__(self, backend: _Optional[str] = ..., name: _Optional[str] = ..., value: _Optional[str] = ..., hides_custom_ops: _Optional[bool] = ..., names_fallback: _Optional[bool] = ...) -> None: ...

class Deferred(_message.Message):
    __slots__ = ("linker", "data")
    LINKER_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    linker: str
    data: bytes
    def __init__(self, linker: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class Omission(_message.Message):
    __slots__ = ("unit", "name", "problem", "remedy", "origin", "intended", "hides_registrations", "count", "hides_cases")
    UNIT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    REMEDY_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    INTENDED_FIELD_NUMBER: _ClassVar[int]
    HIDES_REGISTRATIONS_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    HIDES_CASES_FIELD_NUMBER: _ClassVar[int]
    unit: str
    name: str
    problem: str
    remedy: str
    origin: Origin
    intended: bool
    hides_registrations: bool
    count: int
    hides_cases: bool
    def __init__(self, unit: _Optional[str] = ..., name: _Optional[str] = ..., problem: _Optional[str] = ..., remedy: _Optional[str] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ..., intended: _Optional[bool] = ..., hides_registrations: _Optional[bool] = ..., count: _Optional[int] = ..., hides_cases: _Optional[bool] = ...) -> None: ...

class Input(_message.Message):
    __slots__ = ("name", "role", "files", "labels", "omissions", "backends", "loose", "partial", "shard", "stands_for")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    OMISSIONS_FIELD_NUMBER: _ClassVar[int]
    BACKENDS_FIELD_NUMBER: _ClassVar[int]
    LOOSE_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_FIELD_NUMBER: _ClassVar[int]
    SHARD_FIELD_NUMBER: _ClassVar[int]
    STANDS_FOR_FIELD_NUMBER: _ClassVar[int]
    name: str
    role: str
    files: _containers.RepeatedScalarFieldContainer[str]
    labels: _containers.RepeatedScalarFieldContainer[str]
    omissions: _containers.RepeatedCompositeFieldContainer[Omission]
    backends: _containers.RepeatedScalarFieldContainer[str]
    loose: bool
    partial: bool
    shard: bool
    stands_for: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., role: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ..., labels: _Optional[_Iterable[str]] = ..., omissions: _Optional[_Iterable[_Union[Omission, _Mapping]]] = ..., backends: _Optional[_Iterable[str]] = ..., loose: _Optional[bool] = ..., partial: _Optional[bool] = ..., shard: _Optional[bool] = ..., stands_for: _Optional[_Iterable[str]] = ...) -> None: ...

class OptionUse(_message.Message):
    __slots__ = ("scope", "option", "effect")
    class Effect(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        NOT_TAKEN: _ClassVar[OptionUse.Effect]
        MATCHED_NOTHING: _ClassVar[OptionUse.Effect]
        USED: _ClassVar[OptionUse.Effect]
    NOT_TAKEN: OptionUse.Effect
    MATCHED_NOTHING: OptionUse.Effect
    USED: OptionUse.Effect
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    OPTION_FIELD_NUMBER: _ClassVar[int]
    EFFECT_FIELD_NUMBER: _ClassVar[int]
    scope: str
    option: str
    effect: OptionUse.Effect
    def __init__(self, scope: _Optional[str] = ..., option: _Optional[str] = ..., effect: _Optional[_Union[OptionUse.Effect, str]] = ...) -> None: ...

class Facts(_message.Message):
    __slots__ = ("declarations", "registrations", "backends_read", "records", "tests", "cases", "waivers", "results", "aliases", "conventions", "inputs", "option_uses", "notes", "traits", "deferred", "rests")
    DECLARATIONS_FIELD_NUMBER: _ClassVar[int]
    REGISTRATIONS_FIELD_NUMBER: _ClassVar[int]
    BACKENDS_READ_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    CASES_FIELD_NUMBER: _ClassVar[int]
    WAIVERS_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    CONVENTIONS_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    OPTION_USES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    TRAITS_FIELD_NUMBER: _ClassVar[int]
    DEFERRED_FIELD_NUMBER: _ClassVar[int]
    RESTS_FIELD_NUMBER: _ClassVar[int]
    declarations: _containers.RepeatedCompositeFieldContainer[Declaration]
    registrations: _containers.RepeatedCompositeFieldContainer[Registration]
    backends_read: _containers.RepeatedScalarFieldContainer[str]
    records: _containers.RepeatedCompositeFieldContainer[Record]
    tests: _containers.RepeatedCompositeFieldContainer[Test]
    cases: _containers.RepeatedCompositeFieldContainer[ManifestRow]
    waivers: _containers.RepeatedCompositeFieldContainer[Waiver]
    results: _containers.RepeatedCompositeFieldContainer[Result]
    aliases: _containers.RepeatedCompositeFieldContainer[Alias]
    conventions: _containers.RepeatedCompositeFieldContainer[Conventions]
    inputs: _containers.RepeatedCompositeFieldContainer[Input]
    option_uses: _containers.RepeatedCompositeFieldContainer[OptionUse]
    notes: _containers.RepeatedCompositeFieldContainer[Note]
    traits: _containers.RepeatedCompositeFieldContainer[Trait]
    deferred: _containers.RepeatedCompositeFieldContainer[Deferred]
    rests: _containers.RepeatedCompositeFieldContainer[Rest]
    def __init__(self, declarations: _Optional[_Iterable[_Union[Declaration, _Mapping]]] = ..., registrations: _Optional[_Iterable[_Union[Registration, _Mapping]]] = ..., backends_read: _Optional[_Iterable[str]] = ..., records: _Optional[_Iterable[_Union[Record, _Mapping]]] = ..., tests: _Optional[_Iterable[_Union[Test, _Mapping]]] = ..., cases: _Optional[_Iterable[_Union[ManifestRow, _Mapping]]] = ..., waivers: _Optional[_Iterable[_Union[Waiver, _Mapping]]] = ..., results: _Optional[_Iterable[_Union[Result, _Mapping]]] = ..., aliases: _Optional[_Iterable[_Union[Alias, _Mapping]]] = ..., conventions: _Optional[_Iterable[_Union[Conventions, _Mapping]]] = ..., inputs: _Optional[_Iterable[_Union[Input, _Mapping]]] = ..., option_uses: _Optional[_Iterable[_Union[OptionUse, _Mapping]]] = ..., notes: _Optional[_Iterable[_Union[Note, _Mapping]]] = ..., traits: _Optional[_Iterable[_Union[Trait, _Mapping]]] = ..., deferred: _Optional[_Iterable[_Union[Deferred, _Mapping]]] = ..., rests: _Optional[_Iterable[_Union[Rest, _Mapping]]] = ...) -> None: ...
