"""Writes the `MicroMutableOpResolver` calls that some models need."""

import json
from collections.abc import Sequence

from absl import logging

from opcov.families.litert import LITERT
from opcov.families.litert.models import opcodes
from opcov.families.litert.models.judge import Resolution
from opcov.plugin import InputError
from opcov.plugin.check import ModelVerdict

_HEADER = """\
// Written by `opcov check --format resolver`. Do not edit.

#pragma once

#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

{room}using ModelOpResolver = tflite::MicroMutableOpResolver<{count}>;

static inline TfLiteStatus AddModelOps(ModelOpResolver& resolver) {{
{calls}  return kTfLiteOk;
}}
"""


def header(judged: Sequence[ModelVerdict]) -> str:
    """Returns a C++ header. It leaves room for the custom ops that only the program can add."""
    methods: dict[str, str] = {}
    lacking: dict[tuple[bool, str], str] = {}
    for whole in judged:
        if whole.rules.conventions != LITERT:
            raise InputError(whole.model, "a resolver is for .tflite models", "Exclude this one.")
        for use, verdict in whole.verdicts.items():
            if isinstance(verdict, Resolution):
                methods[use.op.name] = verdict.method
            else:
                lacking.setdefault((use.custom, use.op.name), whole.model)
    if builtins := sorted(name for custom, name in lacking if not custom):
        raise InputError(
            lacking[False, builtins[0]],
            f"the report has no method of MicroMutableOpResolver for {', '.join(builtins)}",
            "Give micro_mutable_op_resolver.h as kernels. If it is given, tflite-micro lacks the "
            "op: `--format verdicts` names the nodes.",
        )
    own = sorted(name for _, name in lacking)
    for name in own:
        problem = f"the resolver has no method for the custom op {name}"
        logging.warning("%s", InputError(lacking[True, name], problem, "Add it with AddCustom."))
    calls = sorted(set(methods.values()))
    return _HEADER.format(
        room="".join(
            f"// It has room for AddCustom({json.dumps(_as_in_the_model(name))}, ...).\n"
            for name in own
        ),
        count=max(1, len(calls) + len(own)),
        calls="".join(f"  TF_LITE_ENSURE_STATUS(resolver.{call}());\n" for call in calls),
    )


def _as_in_the_model(custom_op: str) -> str:
    bare = custom_op.removesuffix(opcodes.CUSTOM_MARK)
    return bare if opcodes.custom_op(bare) == custom_op else custom_op
