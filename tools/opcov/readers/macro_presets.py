"""The registration macros of well-known projects, described as a user would."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Preset:
    """A project's macros.

    Attributes:
        shapes: The descriptions of its registration macros.
        common_shapes: Those of macros whose names a file may also define for another purpose.
        defines: Wrappers from its headers, as for `--define`.
    """

    shapes: tuple[str, ...]
    common_shapes: tuple[str, ...] = ()
    defines: dict[str, str] = dataclasses.field(default_factory=dict)


# A call with no versions registers version 1.
_TFLITE = Preset(
    tuple(
        f"{call}, _{versions}) backend=tflite version=1"
        for call in ("AddBuiltin(BuiltinOperator_{op}", 'AddCustom("op"')
        for versions in ("", ", version", ", start, end")
    )
)

_TENSORFLOW_TYPES = (
    "bfloat16 bool complex64 complex128 double float half int8 int16 int32 int64 qint8 qint16 "
    "qint32 quint8 quint16 string tstring uint8 uint16 uint32 uint64 resource variant"
).split()

_TENSORFLOW = Preset(
    tuple(
        f'{name}(Name("op").Device(DEVICE_{{backend}}).TypeConstraint<type>(_), ...)'
        for name in ("REGISTER_KERNEL_BUILDER", "REGISTER_SYSTEM_KERNEL_BUILDER")
    ),
    common_shapes=tuple(
        f'REGISTER{count}(_, backend, "op", _, types)' for count in ("", *"23456789")
    ),
    defines={f"TF_CALL_{name}(m)": f"m({name})" for name in _TENSORFLOW_TYPES},
)

_CAFFE2 = Preset(
    (
        *(
            f"REGISTER_{device}_{form} backend={device.lower()}"
            for device in ("CPU", "CUDA", "HIP", "IDEEP", "MKL", "GL")
            for form in (
                "OPERATOR(op, ...)",
                "OPERATOR_CREATOR(op, ...)",
                'OPERATOR_STR("op", ...)',
                "OPERATOR_WITH_ENGINE(op, ...)",
                "GRADIENT_OPERATOR(op, ...)",
            )
        ),
        "REGISTER_CUDNN_OPERATOR(op, ...) backend=cuda",
        "REGISTER_MIOPEN_OPERATOR(op, ...) backend=hip",
    )
)

PRESETS = {"caffe2": _CAFFE2, "tensorflow": _TENSORFLOW, "tflite": _TFLITE}
