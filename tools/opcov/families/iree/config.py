"""A config of IREE's ONNX test suite: four lists of tests. The rest of the suite passes."""

import pathlib
import posixpath

from opcov.plugin import Facts, Options, Rest, Source, json_text

# For each list: whether its tests are skipped, and the reason. The first list that has a test
# decides, as a test is compiled before it is run.
_LISTS = {
    "skip_compile_tests": (True, "is not compiled"),
    "expected_compile_failures": (False, "does not compile"),
    "skip_run_tests": (True, "is compiled, but not run"),
    "expected_run_failures": (False, "compiles, but fails to run"),
}
_REMEDY = f"Give a config with lists of paths under the keys {', '.join(_LISTS)}."


def recognizes(source: Source, options: Options) -> bool:
    """Tells it from other JSON."""
    return any(f'"{key}"'.encode() in source.head() for key in ("iree_compile_flags", *_LISTS))


def read(source: Source, options: Options) -> Facts:
    """Reads the lists. By default the backend is the file's name, as `config_name` repeats."""
    config, lines = json_text.commented(source, _REMEDY), json_text.StringLines(source)
    backend = options.backend or pathlib.PurePosixPath(source.name).stem
    facts = Facts(rests=[Rest(backend=backend, suite=Rest.COLLECTED, origin=source.origin())])
    seen = set()
    for key, (skipped, reason) in _LISTS.items():
        paths = config.get(key, []) if isinstance(config, dict) else None
        if not (isinstance(paths, list) and all(each and isinstance(each, str) for each in paths)):
            raise source.error(lines.of(key), f"`{key}` is not a list of paths", _REMEDY)
        for path in paths:
            if path not in seen:
                seen.add(path)
                name = posixpath.basename(path.rstrip("/"))
                facts.tests.add(
                    label=name,
                    keys={"name": name, "reason": reason},
                    is_case=True,
                    expected_to_fail=not skipped,
                    skipped=skipped,
                    default_backend=backend,
                    origin=source.origin(lines.of(path, after=key)),
                )
    return facts
