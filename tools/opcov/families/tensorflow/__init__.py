"""TensorFlow's registration macros."""

from opcov.plugin import Family, MacroPreset, lazy

_TYPES = (
    "bfloat16 bool complex64 complex128 double float half int8 int16 int32 int64 qint8 qint16 "
    "qint32 quint8 quint16 string tstring uint8 uint16 uint32 uint64 resource variant"
).split()

_PRESET: MacroPreset = {
    "macros": [
        f'{name}(Name("op").Device({device}), ...)'
        for name in ("REGISTER_KERNEL_BUILDER", "REGISTER_SYSTEM_KERNEL_BUILDER")
        for device in ("DEVICE_{backend}", '"backend"')
    ],
    "common_macros": [
        f'REGISTER{count}(_, backend, "op", _, types)' for count in ("", *"23456789")
    ],
    "defines": {f"TF_CALL_{name}(m)": f"m({name})" for name in _TYPES},
    "reader": lazy("opcov.families.tensorflow.kernels", "KernelBuilderCalls"),
}

FAMILY = Family(
    presets={"macros": {"tensorflow": _PRESET}},
    linkers={"tensorflow": lazy("opcov.families.tensorflow.fallback", "link")},
)
