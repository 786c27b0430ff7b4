"""PyTorch's table of ops and kernels, and ExecuTorch's lists of kernels for those ops."""

from opcov.plugin import Family, Format, Option, lazy
from opcov.plugin.probes import Prober
from opcov.plugin.starting import Sign, Starter, Table

OP_TAGS = Option[tuple[str, ...]](
    "op_tags",
    "Report only on the PyTorch ops that have one of these tags. `core` is Core ATen.",
    (),
    flag="op-tag",
    metavar="TAG",
)
FOLD_OVERLOADS = Option(
    "fold_overloads", "Give the overloads of a PyTorch op one row: `add` for `add.Tensor`.", False
)
AUTOGEN = Option("autogen", "Also report on the PyTorch ops that only `autogen` names.", False)
DISPATCH_KEYS = Option[tuple[str, ...]](
    "dispatch_keys",
    "PyTorch's dispatch keys to report on, such as `MPS` or `Sparse*`. By default, the devices.",
    (),
    flag="dispatch-key",
    metavar="GLOB",
)

LINKER = "pytorch"

_YAML = [".yaml", ".yml"]

FAMILY = Family(
    formats=[
        *(
            Format(
                "native-functions",
                [role],
                _YAML,
                lazy("opcov.families.pytorch.native_functions"),
                lazy("opcov.families.pytorch.entries", "is_native_functions"),
                [OP_TAGS, FOLD_OVERLOADS, AUTOGEN, *options],
                doc="PyTorch's `native_functions.yaml`",
            )
            for role, options in (("declared", []), ("kernels", [DISPATCH_KEYS]))
        ),
        Format(
            "executorch",
            ["kernels"],
            _YAML,
            lazy("opcov.families.pytorch.executorch"),
            lazy("opcov.families.pytorch.entries", "is_kernel_list"),
            doc="An ExecuTorch kernel library's `functions.yaml`",
        ),
    ],
    linkers={LINKER: lazy("opcov.families.pytorch.linking", "link")},
    probers={
        "torch": Prober(
            "device", ["layout"], lazy("opcov.families.pytorch.probing.session", "Session")
        )
    },
    # The last four are those of plug-ins: torch_xla, torch_npu, torch_mlu and torch_musa.
    devices=["cpu", "cuda", "mps", "xpu", "hpu", "xla", "npu", "mlu", "musa", "mtia"],
    starter=Starter(
        [
            Sign(
                r"/ATen/native/native_functions\.yaml$",
                b"- func:",
                lambda paths: [Table("kernels", {"srcs": paths[:1]})],
            ),
            Sign(
                r"/kernels/portable/functions\.yaml$",
                b"kernel_name:",
                lambda paths: [Table("kernels", {"srcs": paths[:1], "backend": "portable"})],
                "torch",
            ),
        ],
        {"torch": lazy("opcov.families.pytorch.op_names", "op_list")},
    ),
)
