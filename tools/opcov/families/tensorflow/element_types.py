"""The C++ names of TensorFlow's element types."""

from opcov.families.tensorflow import TYPES
from opcov.plugin import Conventions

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
        for name in (*TYPES, *_OTHER_NAMES)
        for namespace in ("", "eigen::", "::eigen::", "tensorflow::", "::tensorflow::")
        if "eigen" not in namespace or name in ("half", "bfloat16")
    },
}

TENSORFLOW = Conventions(
    families=["tensorflow"],
    type_spellings={name: type_ for name, type_ in _SPELLINGS.items() if name != type_},
    element_types=["variant", "resource", "qint8", "qint16", "qint32", "quint8", "quint16"],
)
