"""The environments that the backends run in. The libraries read them once, on import."""

_ALWAYS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}

# NumPy 2.4 renamed its dispatch targets. Each version passes over the names it does not know.
_NUMPY_ABOVE_AVX2 = (
    "X86_V4 AVX512F AVX512CD AVX512_KNL AVX512_KNM AVX512_SKX AVX512_CLX AVX512_CNL AVX512_ICL "
    "AVX512_SPR"
)
_OPENCV_ABOVE_AVX2 = "AVX_VNNI,AVX512F,AVX512-COMMON,AVX512-SKX,AVX512-CLX"

# What the tests use: no kernel newer than AVX2, and none chosen by the CPU's maker.
PINNED = _ALWAYS | {
    "NPY_DISABLE_CPU_FEATURES": _NUMPY_ABOVE_AVX2,
    "OPENBLAS_CORETYPE": "Nehalem",
    "OPENCV_CPU_DISABLE": _OPENCV_ABOVE_AVX2,
    "OPENCV_IPP": "disabled",
}

# A case must end alike in these to enter a suite. A worker fills fresh memory with junk, except
# what comes from the allocator's per-thread cache.
_NO_MALLOC_CACHE = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
VARIANTS = (
    _ALWAYS | _NO_MALLOC_CACHE,
    PINNED
    | {
        "NPY_DISABLE_CPU_FEATURES": f"{_NUMPY_ABOVE_AVX2} X86_V3 AVX F16C FMA3 AVX2",
        "OPENCV_CPU_DISABLE": f"{_OPENCV_ABOVE_AVX2},AVX2,FMA3,FP16,AVX",
    },
)
