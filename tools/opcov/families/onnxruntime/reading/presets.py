"""The defines of ONNX Runtime's default build."""

import re
from collections.abc import Collection

from opcov.families.onnxruntime import PRESET
from opcov.plugin import UNDEFINES, Options, definitions
from opcov.plugin.c import Code, Preprocessor

# Names of these forms come from CMake's options, or are for other processors. They are off.
_OFF = re.compile(r"(?:DISABLE|ENABLE|USE|ORT|BUILD|REDUCED|MLAS)_\w+|SHARED_PROVIDER")
_ON = {
    "DML_TARGET_VERSION": "0x6400",
    **dict.fromkeys(
        """
        ENABLE_CUDA_NHWC_OPS MLAS_TARGET_AMD64 MLAS_TARGET_AMD64_IX86 USE_CUDA USE_DML
        USE_FLASH_ATTENTION USE_FP4_QMOE USE_FP8_KV_CACHE USE_FPA_INTB_GEMM
        USE_MEMORY_EFFICIENT_ATTENTION
        """.split(),
        "",
    ),
}
_TEST = re.compile(r"#[^\S\n]*(?:el)?if.*")
_WORD = re.compile(r"\w+")


def preprocessor(code: Code, options: Options, opaque: Collection[str] = ()) -> Preprocessor:
    """Starts a pass over a file, with the user's defines and those of the preset."""
    defines, undefines = definitions(options), [*options[UNDEFINES]]
    if options[PRESET]:
        tested = sorted({*_WORD.findall(" ".join(_TEST.findall(code.text)))} - {*undefines})
        defines = {name: _ON[name] for name in tested if name in _ON} | defines
        undefines += [name for name in tested if _OFF.fullmatch(name) and name not in defines]
    return Preprocessor(code, defines, undefines, opaque)
