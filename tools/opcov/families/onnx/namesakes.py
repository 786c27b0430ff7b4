"""Notices kernels with no domain whose name is that of ONNX's op and of a vendor's other one."""

import collections
from collections.abc import Collection

from opcov.families.onnx import DEFAULT_DOMAIN, VENDOR_DOMAIN
from opcov.plugin import Facts, Note

# The ops that ONNX Runtime's optimizers and quantizers put in models, and that ONNX lacks.
_ONLY_THE_VENDORS = frozenset(
    """
    BiasAdd BiasDropout BiasGelu BiasSoftmax BiasSplitGelu DecoderAttention DynamicQuantizeLSTM
    DynamicQuantizeMatMul EmbedLayerNormalization FastGelu FusedConv FusedGemm FusedMatMul
    GatherBlockQuantized GemmFastGelu GroupNorm GroupQueryAttention LongformerAttention MatMulBnb4
    MatMulInteger16 MatMulIntegerToFloat MatMulNBits MoE MultiHeadAttention NhwcConv PackedAttention
    PackedMultiHeadAttention PagedAttention QAttention QGemm QLinearAdd QLinearAveragePool
    QLinearConcat QLinearGlobalAveragePool QLinearLeakyRelu QLinearMul QLinearSigmoid QLinearSoftmax
    QLinearWhere QMoE QuickGelu SkipGroupNorm SkipLayerNormalization
    SkipSimplifiedLayerNormalization SparseAttention
    """.split()
)


def doubt(facts: Facts, doubtful: Collection[str]) -> None:
    """In an input that has `FastGelu` with no domain, `Attention` is only a near miss."""
    owner = {file: each.name for each in facts.inputs for file in each.files}
    signs, found = collections.defaultdict[str | None, set[str]](set), []
    for given in facts.inputs:
        signs[given.name] |= _ONLY_THE_VENDORS & {each.name for each in given.omissions}
    for index, each in enumerate(facts.registrations):
        if not (op := each.op).domain and each.origin.file:
            if op.name in _ONLY_THE_VENDORS:
                signs[owner.get(each.origin.file)].add(op.name)
            # The vendor's domain has only one version.
            elif op.name in doubtful and each.versions.start <= 1:
                found.append(index)
    for index in reversed(found):
        each = facts.registrations[index]
        if sign := min(signs[owner.get(each.origin.file)], default=""):
            name = each.op.name
            facts.notes.add(
                op=each.op,
                backend=each.backend,
                text=f"near miss: it may be {VENDOR_DOMAIN}'s {name}, as {sign} is",
                origin=each.origin,
                kind=Note.NEAR_MISS,
                remedy=f"{VENDOR_DOMAIN} has another op of that name. Say which this is, with "
                f"`{name} -> {VENDOR_DOMAIN}:{name}` or `{name} -> {DEFAULT_DOMAIN}:{name}` "
                "in `rename`.",
                like=each.origin.file,
            )
            del facts.registrations[index]
