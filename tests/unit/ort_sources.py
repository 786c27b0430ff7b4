"""Small sources in the shapes of ONNX Runtime's, and what a report says of them."""

import json


def definition(op, constraints, start=1, tag=None, provider="Cpu"):
    """Returns a kernel's definition, given the expression for each constraint."""
    chain = "".join(
        f'\n  .TypeConstraint("{name}", {value})' for name, value in constraints.items()
    )
    macro, typed = ("TYPED_KERNEL_EX", f"{tag}, ") if tag else ("KERNEL_EX", "")
    return (
        f"ONNX_OPERATOR_{macro}({op}, kOnnxDomain, {start}, {typed}k{provider}ExecutionProvider,"
        f" KernelDefBuilder(){chain}, {op}<int, 2>);\n"
    )


def tensor(name):
    return f"DataTypeImpl::GetTensorType<{name}>()"


def report(opcov, *flags):
    return json.loads(opcov.ok("report", "--kernels=src", "--format=json", *flags))


def kernels(opcov, *flags):
    """Returns a line for each registration, such as `cpu Add 7+ T=float|int8 if X`."""
    return sorted(
        _line(each)
        for row in report(opcov, *flags)["rows"]
        for cell in row["cells"]
        for each in cell.get("registrations", ())
    )


def _line(kernel):
    op, versions = kernel["op"], kernel.get("versions")
    words = [kernel["backend"], f"{op['domain']}:{op['name']}".removeprefix("ai.onnx:")]
    if versions:
        words.append(f"{versions['start']}{-versions['end'] if 'end' in versions else '+'}")
    if kernel.get("types_unknown"):
        words.append(f"unknown ({kernel['types_unknown']})")
    else:
        for slot in (slot for whole in kernel.get("types", ()) for slot in whole["slots"]):
            names = (name[7:-1] if name.startswith("tensor(") else name for name in slot["types"])
            words.append(f"{slot['constraint']}={'|'.join(names)}")
    words += (f"if {each['text']}" for each in kernel.get("conditions", ()))
    return " ".join(words)
