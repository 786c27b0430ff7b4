"""TensorFlow's registration macros, and the C++ names of its element types."""

import posixpath

from opcov.plugin import Conventions, Family, MacroPreset, lazy
from opcov.plugin.starting import Sign, Starter, Table

_TYPES = (
    "bfloat16 bool complex64 complex128 double float float8_e4m3fn float8_e5m2 half int4 int8 "
    "int16 int32 int64 qint8 qint16 qint32 quint8 quint16 resource string tstring uint4 uint8 "
    "uint16 uint32 uint64 variant"
).split()

# The groups of `register_types.h`, as in TensorFlow 2.16. One in capitals is another group.
_GROUPS = {
    "INTEGRAL_TYPES_NO_INT32": "uint64 int64 uint32 uint16 int16 uint8 int8",
    "INTEGRAL_TYPES": "INTEGRAL_TYPES_NO_INT32 int32",
    "FLOAT_TYPES": "half bfloat16 float double",
    "REAL_NUMBER_TYPES": "INTEGRAL_TYPES FLOAT_TYPES",
    "REAL_NUMBER_TYPES_NO_BFLOAT16": "INTEGRAL_TYPES half float double",
    "REAL_NUMBER_TYPES_NO_INT32": "INTEGRAL_TYPES_NO_INT32 FLOAT_TYPES",
    "COMPLEX_TYPES": "complex64 complex128",
    "NUMBER_TYPES": "REAL_NUMBER_TYPES COMPLEX_TYPES",
    "NUMBER_TYPES_NO_INT32": "REAL_NUMBER_TYPES_NO_INT32 COMPLEX_TYPES",
    "POD_TYPES": "NUMBER_TYPES bool",
    "POD_STRING_TYPES": "POD_TYPES tstring",
    "ALL_TYPES": "POD_TYPES tstring resource variant",
    "GPU_NUMBER_TYPES": "FLOAT_TYPES",
    "GPU_NUMBER_TYPES_NO_HALF": "float double",
    "GPU_ALL_TYPES": "GPU_NUMBER_TYPES COMPLEX_TYPES bool",
    "QUANTIZED_TYPES": "qint8 quint8 qint32",
}

_TYPE_MACROS = {
    **{f"TF_CALL_{name}(m)": f"m({name})" for name in _TYPES},
    **{
        f"TF_CALL_{group}(m)": " ".join(f"TF_CALL_{each}(m)" for each in members.split())
        for group, members in _GROUPS.items()
    },
}

_OTHER_NAMES = {
    "half": "float16",
    "tstring": "string",
    "resourcehandle": "resource",
    "int32_t": "int32",
    "int64_t": "int64",
}
# The element type that each C++ name stands for, in lower case.
_SPELLINGS = {
    "std::complex<float>": "complex64",
    "std::complex<double>": "complex128",
    **{
        f"{namespace}{name}": _OTHER_NAMES.get(name, name)
        for name in (*_TYPES, *_OTHER_NAMES)
        for namespace in ("", "eigen::", "::eigen::", "tensorflow::", "::tensorflow::")
        if "eigen" not in namespace or name in ("half", "bfloat16")
    },
}

TENSORFLOW = Conventions(
    families=["tensorflow"],
    type_spellings={name: type_ for name, type_ in _SPELLINGS.items() if name != type_},
    element_types=["variant", "resource", "qint8", "qint16", "qint32", "quint8", "quint16"],
)

_PRESET: MacroPreset = {
    "macros": [
        f'{name}(Name("op").Device({device}), ...)'
        for name in ("REGISTER_KERNEL_BUILDER", "REGISTER_SYSTEM_KERNEL_BUILDER")
        for device in ("DEVICE_{backend}", '"backend"')
    ],
    "common_macros": [
        f'REGISTER{count}(_, backend, "op", _, types)' for count in ("", *"23456789")
    ],
    "defines": _TYPE_MACROS,
    "reader": lazy("opcov.families.tensorflow.kernels", "KernelBuilderCalls"),
}

FAMILY = Family(
    presets={"macros": {"tensorflow": _PRESET}},
    linkers={"tensorflow": lazy("opcov.families.tensorflow.fallback", "link")},
    starter=Starter(
        [
            Sign(
                r"/core/kernels/.*\.cc$",
                b"REGISTER_KERNEL_BUILDER",
                lambda paths: [
                    Table(
                        "kernels",
                        {"srcs": [posixpath.commonpath(paths) or "."], "macros": ["tensorflow"]},
                    )
                ],
            )
        ]
    ),
)
