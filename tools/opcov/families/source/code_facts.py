"""What the readers of registrations in source code share."""

import re
from collections.abc import Mapping

from opcov.model import types, versions
from opcov.model.errors import excerpt
from opcov.model.ops import DEFAULT_DOMAIN
from opcov.proto.facts_pb2 import Condition, Op, Origin, Registration
from opcov.readers.options import OPEN_ENDS, ReadOptions
from opcov.syntax.c.formulas import Context

# ONNX Runtime's.
DOMAIN_CONSTANTS = {
    "kOnnxDomain": DEFAULT_DOMAIN,
    "kOnnxDomainAlias": DEFAULT_DOMAIN,
    "kMIGraphXDomain": DEFAULT_DOMAIN,
    "kMLDomain": "ai.onnx.ml",
    "kMSDomain": "com.microsoft",
    "kMSAutoMLDomain": "com.microsoft.automl",
    "kMSDmlDomain": "com.microsoft.dml",
    "kMSExperimentalDomain": "com.microsoft.experimental",
    "kMSFeaturizersDomain": "com.microsoft.mlfeaturizers",
    "kMSNchwcDomain": "com.microsoft.nchwc",
    "kMSInternalNHWCDomain": "com.ms.internal.nhwc",
    "kNGraphDomain": "com.intel.ai",
    "kPytorchAtenDomain": "org.pytorch.aten",
    "kVitisAIDomain": "com.xilinx",
    "kDynamicDomainByCreate": "xnnpack",
}

_CONSTANT = re.compile(r"(?:\w*::)*(k[A-Z]\w*)")


def registration(fields: Mapping[str, str], origin: Origin, options: ReadOptions) -> Registration:
    """Reads the fields `op` and `backend`, and any of `domain`, `start`, `end` and `types`.

    Raises:
        ValueError: The domain, the versions or the types cannot be read.
    """
    found = Registration(
        op=Op(domain=_domain(fields.get("domain", ""), options), name=fields["op"]),
        backend=fields["backend"],
        matching=OPEN_ENDS.get(options.open_end, Registration.UNSTATED),
        types=types.parse(fields.get("types", "")),
        origin=origin,
    )
    start, end = fields.get("start", ""), fields.get("end", "")
    if start:
        found.versions.CopyFrom(versions.parse_range(start, end))
    elif end:
        raise ValueError(f"the version range ends at {excerpt(end)} but has no start")
    return found


def _domain(written: str, options: ReadOptions) -> str:
    constant, given = _CONSTANT.fullmatch(written), options.domain_constants
    name = constant[1] if constant and written not in given else written
    domain = given.get(name, DOMAIN_CONSTANTS.get(name))
    if constant and domain is None:
        raise ValueError(f"the domain constant {excerpt(written)} needs a --domain-constant")
    return (written if domain is None else domain) or options.domain


def conditions(context: Context) -> list[Condition]:
    """Returns the open branches that a registration is in."""
    return [
        Condition(text=branch.text, conditional=branch.conditional, branch=branch.number)
        for branch in context.branches
    ]
