"""A passing and a failing suite, from a matrix of values."""

visibility("//...")

# No test has this tag. A suite with no tests and no tags would mean all the package's tests.
_NOTHING = "no-such-test"

def _combinations(matrix):
    combinations = [{}]
    for key, values in matrix.items():
        if type(values) != "list" or not values:
            fail("The matrix has %r for %r. Give each key a list of values." % (values, key))
        combinations = [known | {key: value} for known in combinations for value in values]
    return combinations

def _matches(pattern, combination):
    return all([
        key in combination and combination[key] in (wanted if type(wanted) == "list" else [wanted])
        for key, wanted in pattern.items()
    ])

def _check(name, failing, combinations):
    """Each value that a failing entry lists must match some test, or a typo would go unseen."""
    for pattern in failing:
        narrowed = [
            pattern | {key: value}
            for key, values in pattern.items()
            if type(values) == "list"
            for value in values
        ]
        for each in narrowed or [pattern]:
            if not any([_matches(each, combination) for combination in combinations]):
                fail((
                    "In test_matrix %r, the failing combination %r matches no test. " +
                    "Correct it, or remove it."
                ) % (name, each))

def _entries(failing, matrix):
    """Returns each failing entry's pattern, and its reason."""
    if "reason" in matrix:
        return [(entry, "") for entry in failing]
    return [({k: v for k, v in entry.items() if k != "reason"}, entry.get("reason", "")) for entry in failing]

def _key_value(key, value):
    """A source file is known by its stem."""
    text = str(value)
    return text.rpartition("/")[2].rpartition(":")[2].rsplit(".", 1)[0] if key == "src" else text

def _name_part(text):
    safe = "".join([char if char.isalnum() or char in "-." else "_" for char in text.elems()])
    return "_".join([word for word in safe.split("_") if word])

def _test_name(suite, keys):
    parts = [suite] + [_name_part(keys[key]) for key in keys if key == "src"]
    for key, value in keys.items():
        parts += [_name_part(key), _name_part(value)] if key != "src" else []
    return "__".join(parts)

def _fill_text(value, combination):
    if type(value) == "string":
        for key, replacement in combination.items():
            value = value.replace("{%s}" % key, str(replacement))
    return value

def _fill(value, combination):
    if type(value) == "list":
        return [_fill_text(item, combination) for item in value]
    if type(value) == "dict":
        return {key: _fill_text(item, combination) for key, item in value.items()}
    return _fill_text(value, combination)

def test_matrix(name, rule, matrix, failing = [], tags = [], visibility = None, **kwargs):
    """Declares a test for each combination of values, and the suites `NAME` and `NAME_failing`.

    Each test is named and tagged as `op_tests` reads it. Failing ones are tagged `failing` and
    `manual`, so that `bazel test //...` leaves them out.

    ```starlark
    test_matrix(
        name = "e2e",
        rule = py_test,
        matrix = {"src": ["conv_test.py", "fft_test.py"], "backend": ["cpu", "vulkan"]},
        failing = [{"src": "fft_test.py", "backend": "vulkan", "reason": "no complex types"}],
        srcs = ["{src}"],
        main = "{src}",
        args = ["--backend={backend}"],
    )
    ```

    Args:
      name: The name of the passing suite, and the start of each test's.
      rule: Any test rule or macro.
      matrix: A dict from each key to the list of its values. `src`, `op` and `backend` (or
        `target_backends`) have their meanings in a report.
      failing: The combinations that are expected to fail. Each is a dict from some keys to a value
        or a list of values. One that matches no test is an error. Its `reason` shows in the report.
      tags: More tags for each test.
      visibility: The visibility of the suites and the tests.
      **kwargs: The rule's attributes. In strings, lists and dicts, `{key}` becomes its value.
    """
    combinations = _combinations(matrix)
    entries = _entries(failing, matrix)
    _check(name, [pattern for pattern, _ in entries], combinations)
    suites = {name: [], name + "_failing": []}
    for combination in combinations:
        reasons = {reason: None for pattern, reason in entries if _matches(pattern, combination)}
        fails = bool(reasons)
        suite = name + "_failing" if fails else name
        keys = {key: _key_value(key, value) for key, value in combination.items()}
        own_tags = ["%s=%s" % pair for pair in keys.items()] + (["failing", "manual"] if fails else [])
        if any(reasons):
            own_tags.append("reason=" + "; ".join([reason for reason in reasons if reason]))
        suites[suite].append(_test_name(suite, keys))
        rule(
            name = suites[suite][-1],
            tags = {tag: None for tag in _fill(tags, combination) + own_tags}.keys(),
            visibility = visibility,
            **{attribute: _fill(value, combination) for attribute, value in kwargs.items()}
        )
    for suite, tests in suites.items():
        manual = ["manual"] if suite != name or "manual" in tags else []
        native.test_suite(
            name = suite,
            tags = manual + ([] if tests else [_NOTHING]),
            tests = tests,
            visibility = visibility,
        )
