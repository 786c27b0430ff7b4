"""ggml and llama.cpp."""

from opcov.plugin import Family, Format, lazy
from opcov.plugin.starting import Sign, Starter, Table

FAMILY = Family(
    formats=[
        Format(
            "ggml-probes",
            ["results"],
            [".csv"],
            lazy("opcov.families.ggml.probes"),
            lazy("opcov.families.ggml.probes", "recognizes"),
            doc="What `test-backend-ops support --output csv` prints, as in llama.cpp's `docs/ops`",
            only_recognized=True,
        )
    ],
    starter=Starter(
        [
            Sign(
                r"/docs/ops/.*\.csv$",
                b"op_params",
                lambda paths: [Table("results", {"srcs": paths})],
            )
        ]
    ),
)
