from opcov.proto import facts_pb2 as _facts_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RegistrationPlace(_message.Message):
    __slots__ = ("op", "backend", "origin")
    OP_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    op: bytes
    backend: str
    origin: _facts_pb2.Origin
    def __init__(self, op: _Optional[bytes] = ..., backend: _Optional[str] = ..., origin: _Optional[_Union[_facts_pb2.Origin, _Mapping]] = ...) -> None: ...

class CellDetails(_message.Message):
    __slots__ = ("backend", "types", "registrations", "tests", "passed_ids", "unpassed_ids")
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    REGISTRATIONS_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    PASSED_IDS_FIELD_NUMBER: _ClassVar[int]
    UNPASSED_IDS_FIELD_NUMBER: _ClassVar[int]
    backend: str
    types: _containers.RepeatedScalarFieldContainer[bytes]
    registrations: _containers.RepeatedScalarFieldContainer[bytes]
    tests: _containers.RepeatedScalarFieldContainer[bytes]
    passed_ids: bytes
    unpassed_ids: bytes
    def __init__(self, backend: _Optional[str] = ..., types: _Optional[_Iterable[bytes]] = ..., registrations: _Optional[_Iterable[bytes]] = ..., tests: _Optional[_Iterable[bytes]] = ..., passed_ids: _Optional[bytes] = ..., unpassed_ids: _Optional[bytes] = ...) -> None: ...
