"""Caffe2's serialized tests: zips that hold an operator and its gradients."""

import io
import re
import zipfile
import zlib

from google.protobuf.message import DecodeError

from opcov.families.caffe2.caffe2_operator_pb2 import OperatorDef
from opcov.plugin import DOMAIN, Facts, Op, Options, Record, Source, Use, excerpt

# For the operators of one zip together. Its tensors are never unpacked.
_MAX_UNPACKED_BYTES = 64 * 2**20

# Zipping a test's folder by hand puts the members one level down.
_OPERATOR = re.compile(r"(?:^|[/\\])op\.pb\Z", re.IGNORECASE)
_GRADIENT = re.compile(r"(?:^|[/\\])grad_[0-9]+\.pb\Z", re.IGNORECASE)

# What `zipfile` raises for an archive that is damaged or encrypted.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)
_REMEDY = "Generate the serialized test again. If it is stored with Git LFS, run `git lfs pull`."


def read(source: Source, options: Options) -> Facts:
    """Returns one record, which uses the zip's operator and each of its gradients."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.data())) as archive:
            names = {_op_name(source, archive, member) for member in _members(source, archive)}
    except _ZIP_ERRORS as error:
        raise source.error(
            0, "this is not a zip, or it is corrupt, cut short or encrypted", _REMEDY
        ) from error
    uses = [Use(op=Op(domain=options[DOMAIN], name=name)) for name in sorted(names)]
    name = source.name.rpartition("/")[2].removesuffix(source.path.suffix)
    return Facts(records=[Record(name=name, uses=uses, origin=source.origin())])


def _members(source: Source, archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if _OPERATOR.search(member.filename)]
    if not members:
        raise source.error(
            0,
            "the zip has no op.pb",
            "Leave it out if it is not a serialized test, or else generate it again.",
        )
    members += [member for member in archive.infolist() if _GRADIENT.search(member.filename)]
    if sum(member.file_size for member in members) > _MAX_UNPACKED_BYTES:
        raise source.error(
            0,
            f"its operators unpack to more than the limit of {_MAX_UNPACKED_BYTES // 2**20} MiB",
            "Pass large tensors to the test as inputs, not as arguments of the operator.",
        )
    return members


def _op_name(source: Source, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> str:
    where = excerpt(member.filename)
    # With any other method, `zipfile` does not stop unpacking at the size that it is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise source.error(
            0, f"{where} is neither stored nor deflated", "Zip it again with the default method."
        )
    with archive.open(member) as file:
        data = file.read(member.file_size)
    try:
        name = OperatorDef.FromString(data).type
    except DecodeError as error:
        raise source.error(
            0, f"{where} is not an OperatorDef: it is corrupt or cut short", _REMEDY
        ) from error
    # Protobuf hands over text that is not UTF-8 as bytes.
    if not (name and isinstance(name, str) and name.isprintable()):
        raise source.error(0, f"{where} names no operator: it is corrupt or cut short", _REMEDY)
    return name
