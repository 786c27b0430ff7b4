"""Regenerates the code of the .proto files. Run it as `./bazelw run //tools/dev:protos`.

The code is checked in so that users need no protoc. A test fails when it is out of date.
"""

import os
import pathlib

from grpc_tools import protoc


def generate(root: pathlib.Path, output: pathlib.Path) -> None:
    """Compiles each .proto file of `root/opcov` to the same place below `output`."""
    sources = sorted(path.relative_to(root) for path in root.glob("opcov/**/*.proto"))
    flags = [f"--proto_path={root}", f"--python_out={output}", f"--pyi_out={output}"]
    if protoc.main(["protoc", *flags, *map(str, sources)]):
        raise SystemExit(1)


if __name__ == "__main__":
    tools = pathlib.Path(os.environ["BUILD_WORKSPACE_DIRECTORY"], "tools")
    generate(tools, tools)
