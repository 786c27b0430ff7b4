"""Kernel tables in ONNX Runtime's form, for tests to build on."""

VOID = "BuildKernelCreateInfo<void>"


def entry(op, start=1, end=None, types=(), domain="kOnnxDomain", provider="Cpu"):
    infix = ("", "TYPED_", "TWO_TYPED_", "THREE_TYPED_")[len(types)]
    infix, span = (f"VERSIONED_{infix}", [start, end]) if end else (infix, [start])
    arguments = [f"k{provider}ExecutionProvider", domain, *span, *types, op]
    listed = ", ".join(map(str, arguments))
    return f"BuildKernelCreateInfo<ONNX_OPERATOR_{infix}KERNEL_CLASS_NAME({listed})>"


def table(*entries):
    lines = "".join(f"  {each},\n" for each in (VOID, *entries))
    return f"const BuildKernelCreateInfoFn table[] = {{\n{lines}}};\n"


def schemas(**schema_starts):
    """Returns an operator set header."""
    return "".join(
        f"class ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Onnx, {since}, {op});\n"
        for op, listed in schema_starts.items()
        for since in listed
    )
