"""The attributes for each role's options.

Generated from the formats by `./bazelw run //tools/dev:reference`. Do not edit.
"""

visibility("//...")

OPTIONS = {
    "aliases": {
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "ignore_columns": attr.string_list(
            doc = "Columns of a table that are not read, and do not change what a row says.",
        ),
    },
    "cases": {
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "ignore_columns": attr.string_list(
            doc = "Columns of a table that are not read, and do not change what a row says.",
        ),
    },
    "collected": {
        "backend": attr.string(
            doc = "The backend, where the files do not say.",
        ),
        "backend_tags": attr.string_dict(
            doc = "The backend that each of some tags of Bazel tests names, such as `gpu` for `xla_gpu`.",
        ),
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "keys": attr.string_list(
            doc = "The keys of a JSON file that list the tests. A dot leads into an object, as in `cpu.broken`.",
        ),
        "name_pattern": attr.string(
            doc = "A regex to search each test's or case's name with. Its groups, such as `op`, `backend` or `case`, say what it is about.",
        ),
        "names": attr.string(
            doc = "With `loose`, a name joins an op whatever its letter case, `_` and `-`, if only one op fits.",
            values = ["", "exact", "loose"],
        ),
        "no_dry_run": attr.bool(
            doc = "mocha's tests ran, even if none of them failed or took a millisecond, as with `--dry-run`.",
        ),
        "no_xfail": attr.bool(
            doc = "None of lit's tests is marked XFAIL, or `UNSUPPORTED: true`. Its XML shows the one as a pass, and the other as a test for other hosts, so it is read only with this.",
        ),
    },
    "declared": {
        "autogen": attr.bool(
            doc = "Also report on the PyTorch ops that only `autogen` names.",
        ),
        "comments": attr.bool(
            doc = "Apply the pattern to the whole text, comments included.",
        ),
        "defines": attr.string_list(
            doc = "Preprocessor names that are defined, as `NAME` or `NAME=VALUE`.",
        ),
        "domain": attr.string(
            doc = "The domain of the ops that are given with none.",
        ),
        "domain_constants": attr.string_dict(
            doc = "The domain that each of your own C++ constants stands for.",
        ),
        "enum": attr.string(
            doc = "The enum whose members are the ops: in C, C++, FlatBuffers or protobuf, or a Python class.",
        ),
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "exclude_ops": attr.string_list(
            doc = "Globs for names that are not ops, such as `CUSTOM`, `*_COUNT` or `com.example:*`.",
        ),
        "fold_overloads": attr.bool(
            doc = "Give the overloads of a PyTorch op one row: `add` for `add.Tensor`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "macros": attr.string_list(
            doc = "Macros that declare an op, with their arguments named, such as `DEFINE_OP(op, version, ...)`.",
        ),
        "op_tags": attr.string_list(
            doc = "Report only on the PyTorch ops that have one of these tags. `core` is Core ATen.",
        ),
        "pattern": attr.string(
            doc = "A regex that matches one declaration, with a group named `op`, and optionally `domain` and `start`.",
        ),
        "preset": attr.string(
            doc = "Settles the build options of ONNX Runtime's sources as its default x86-64 build does, with every provider on. `defines` and `undefines` override it. A search for kernels is then for C++ alone, and one for declarations passes over plain lists.",
            values = ["", "onnxruntime"],
        ),
        "rename": attr.string_list(
            doc = "Rules that rewrite the names of ops, such as `(.+)Op -> \\1`. The first whose regex matches a whole name applies. A new name such as `com.example:Gelu` is a vendor's op.",
        ),
        "strip_prefix": attr.string(
            doc = "Text to take off the start of each op's name, such as `OP_`.",
        ),
        "struct": attr.string(
            doc = "The Rust, C or C++ struct whose members are the ops of an API.",
        ),
        "undefines": attr.string_list(
            doc = "Preprocessor names that are known not to be defined.",
        ),
    },
    "facts": {
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
    },
    "kernels": {
        "autogen": attr.bool(
            doc = "Also report on the PyTorch ops that only `autogen` names.",
        ),
        "backend": attr.string(
            doc = "The backend, where the files do not say.",
        ),
        "builtin": attr.string_list(
            doc = "Ops that the backend handles with no kernel, as `Name` or `domain:Name`.",
        ),
        "comments": attr.bool(
            doc = "Apply the pattern to the whole text, comments included.",
        ),
        "defines": attr.string_list(
            doc = "Preprocessor names that are defined, as `NAME` or `NAME=VALUE`.",
        ),
        "dispatch_keys": attr.string_list(
            doc = "PyTorch's dispatch keys to report on, such as `MPS` or `Sparse*`. By default, the devices.",
        ),
        "domain": attr.string(
            doc = "The domain of the ops that are given with none.",
        ),
        "domain_constants": attr.string_dict(
            doc = "The domain that each of your own C++ constants stands for.",
        ),
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "exclude_ops": attr.string_list(
            doc = "Globs for names that are not ops, such as `CUSTOM`, `*_COUNT` or `com.example:*`.",
        ),
        "fold_overloads": attr.bool(
            doc = "Give the overloads of a PyTorch op one row: `add` for `add.Tensor`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "ignore_columns": attr.string_list(
            doc = "Columns of a table that are not read, and do not change what a row says.",
        ),
        "macros": attr.string_list(
            doc = "Registration macros with their arguments named, such as `MY_KERNEL(op, _, start, end)`, or the presets `caffe2`, `tensorflow` and `tflite`.",
        ),
        "min_opset": attr.int(
            doc = "The oldest opset that the backend takes. A pattern's range that starts earlier starts here.",
        ),
        "names": attr.string(
            doc = "With `loose`, a name joins an op whatever its letter case, `_` and `-`, if only one op fits.",
            values = ["", "exact", "loose"],
        ),
        "only_backend": attr.string(
            doc = "Of files that register for several backends, take this one's kernels. `backend` renames it.",
        ),
        "op_tags": attr.string_list(
            doc = "Report only on the PyTorch ops that have one of these tags. `core` is Core ATen.",
        ),
        "open_end": attr.string(
            doc = "What a range with no end covers: only the schema that it starts at, or all later ones.",
            values = ["", "all-later", "this-schema"],
        ),
        "partial": attr.bool(
            doc = "These are only some of the backend's registrations, so its other ops are unknown and not missing.",
        ),
        "pattern": attr.string(
            doc = "A regex that matches one registration, with a group named `op`, and optionally `domain`, `backend`, `start`, `end`, `types` and `note`.",
        ),
        "preset": attr.string(
            doc = "Settles the build options of ONNX Runtime's sources as its default x86-64 build does, with every provider on. `defines` and `undefines` override it. A search for kernels is then for C++ alone, and one for declarations passes over plain lists.",
            values = ["", "onnxruntime"],
        ),
        "rename": attr.string_list(
            doc = "Rules that rewrite the names of ops, such as `(.+)Op -> \\1`. The first whose regex matches a whole name applies. A new name such as `com.example:Gelu` is a vendor's op.",
        ),
        "select": attr.string_list(
            doc = "The places in which ops' names stand, such as `keys CONVERTERS`, `arms op_type` or `decorator register`.",
        ),
        "stands_for": attr.string_list(
            doc = "Globs for more ops that each name stands for, such as `{op}.*` for its overloads.",
        ),
        "strip_prefix": attr.string(
            doc = "Text to take off the start of each op's name, such as `OP_`.",
        ),
        "undefines": attr.string_list(
            doc = "Preprocessor names that are known not to be defined.",
        ),
    },
    "notes": {
        "backend": attr.string(
            doc = "The backend, where the files do not say.",
        ),
        "comments": attr.bool(
            doc = "Apply the pattern to the whole text, comments included.",
        ),
        "defines": attr.string_list(
            doc = "Preprocessor names that are defined, as `NAME` or `NAME=VALUE`.",
        ),
        "domain": attr.string(
            doc = "The domain of the ops that are given with none.",
        ),
        "domain_constants": attr.string_dict(
            doc = "The domain that each of your own C++ constants stands for.",
        ),
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "ignore_columns": attr.string_list(
            doc = "Columns of a table that are not read, and do not change what a row says.",
        ),
        "names": attr.string(
            doc = "With `loose`, a name joins an op whatever its letter case, `_` and `-`, if only one op fits.",
            values = ["", "exact", "loose"],
        ),
        "pattern": attr.string(
            doc = "A regex that matches one note, with groups named `op` and `note`, and optionally `domain` and `backend`.",
        ),
        "rename": attr.string_list(
            doc = "Rules that rewrite the names of ops, such as `(.+)Op -> \\1`. The first whose regex matches a whole name applies. A new name such as `com.example:Gelu` is a vendor's op.",
        ),
        "strip_prefix": attr.string(
            doc = "Text to take off the start of each op's name, such as `OP_`.",
        ),
        "undefines": attr.string_list(
            doc = "Preprocessor names that are known not to be defined.",
        ),
    },
    "records": {
        "domain": attr.string(
            doc = "The domain of the ops that are given with none.",
        ),
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "names": attr.string(
            doc = "With `loose`, a name joins an op whatever its letter case, `_` and `-`, if only one op fits.",
            values = ["", "exact", "loose"],
        ),
    },
    "results": {
        "axis_keys": attr.string_list(
            doc = "The columns or properties that are axes, such as `layout`. By default, all that do not look like a time, a measurement or something else that differs from run to run.",
        ),
        "backend": attr.string(
            doc = "The backend, where the files do not say.",
        ),
        "backend_tags": attr.string_dict(
            doc = "The backend that each of some tags of Bazel tests names, such as `gpu` for `xla_gpu`.",
        ),
        "claims": attr.bool(
            doc = "The rows of a table of outcomes are claims of support, and no test ran.",
        ),
        "columns": attr.string_dict(
            doc = "What a table of outcomes calls its columns, where it does not call them `op`, `outcome`, `backend`, `name`, `reason`, `types`, `opset` or `domain`.",
        ),
        "domain": attr.string(
            doc = "The domain of the ops that are given with none.",
        ),
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "name_pattern": attr.string(
            doc = "A regex to search each test's or case's name with. Its groups, such as `op`, `backend` or `case`, say what it is about.",
        ),
        "names": attr.string(
            doc = "With `loose`, a name joins an op whatever its letter case, `_` and `-`, if only one op fits.",
            values = ["", "exact", "loose"],
        ),
        "no_dry_run": attr.bool(
            doc = "mocha's tests ran, even if none of them failed or took a millisecond, as with `--dry-run`.",
        ),
        "no_xfail": attr.bool(
            doc = "None of lit's tests is marked XFAIL, or `UNSUPPORTED: true`. Its XML shows the one as a pass, and the other as a test for other hosts, so it is read only with this.",
        ),
        "outcomes": attr.string_dict(
            doc = "What each of a table's own words for an outcome means: passed, failed, skipped or flaky. A word can be a glob such as `FATAL*`, or a regex that starts with `^`. The rest of the outcome is then the reason.",
        ),
        "unavailable": attr.string(
            doc = "A regex for the reasons of skips that mean that this host cannot run the case, such as `no GPU`. The gates do not take those for regressions.",
        ),
    },
    "tests": {
        "backend": attr.string(
            doc = "The backend, where the files do not say.",
        ),
        "backend_tags": attr.string_dict(
            doc = "The backend that each of some tags of Bazel tests names, such as `gpu` for `xla_gpu`.",
        ),
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "keys": attr.string_list(
            doc = "The keys of a JSON file that list the tests. A dot leads into an object, as in `cpu.broken`.",
        ),
        "name_pattern": attr.string(
            doc = "A regex to search each test's or case's name with. Its groups, such as `op`, `backend` or `case`, say what it is about.",
        ),
        "names": attr.string(
            doc = "With `loose`, a name joins an op whatever its letter case, `_` and `-`, if only one op fits.",
            values = ["", "exact", "loose"],
        ),
        "rest_passes": attr.bool(
            doc = "Every record that no list of failing or skipped tests names is expected to pass. With collected tests, that holds of those and needs no option.",
        ),
    },
    "used": {
        "backend": attr.string(
            doc = "The backend, where the files do not say.",
        ),
        "calls": attr.string_list(
            doc = "The macros, accessors or variables through which a binding calls the struct.",
        ),
        "defines": attr.string_list(
            doc = "Preprocessor names that are defined, as `NAME` or `NAME=VALUE`.",
        ),
        "domain": attr.string(
            doc = "The domain of the ops that are given with none.",
        ),
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "exclude_ops": attr.string_list(
            doc = "Globs for names that are not ops, such as `CUSTOM`, `*_COUNT` or `com.example:*`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "names": attr.string(
            doc = "With `loose`, a name joins an op whatever its letter case, `_` and `-`, if only one op fits.",
            values = ["", "exact", "loose"],
        ),
        "struct": attr.string(
            doc = "The Rust, C or C++ struct whose members are the ops of an API.",
        ),
        "undefines": attr.string_list(
            doc = "Preprocessor names that are known not to be defined.",
        ),
    },
    "waivers": {
        "domain": attr.string(
            doc = "The domain of the ops that are given with none.",
        ),
        "exclude": attr.string_list(
            doc = "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
        ),
        "format": attr.string(
            doc = "The files' format, if their extensions and content do not tell.",
        ),
        "ignore_columns": attr.string_list(
            doc = "Columns of a table that are not read, and do not change what a row says.",
        ),
    },
}
