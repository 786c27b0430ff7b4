"""Caffe2: its serialized tests, and its registration macros."""

from opcov.plugin import DOMAIN, Family, Format, lazy

_MACROS = [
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
]

FAMILY = Family(
    formats=[
        Format(
            "caffe2",
            ["records"],
            [".zip"],
            lazy("opcov.families.caffe2.zips"),
            options=[DOMAIN],
            doc="A serialized test of Caffe2",
        )
    ],
    presets={"macros": {"caffe2": {"macros": _MACROS}}},
)
