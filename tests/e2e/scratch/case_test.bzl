"""A test that only writes JUnit XML, and so needs no toolchain."""

_SCRIPT = """#!/bin/sh
[ -z "$TEST_SHARD_STATUS_FILE" ] || touch "$TEST_SHARD_STATUS_FILE"
status=0
{
  echo '<testsuite name="cases">'
%s
  echo '</testsuite>'
} > "$XML_OUTPUT_FILE"
exit $status
"""

_CASE = """
  echo "<testcase name='%s'>"
  if ! %s; then echo '<failure message="off by one"/>'; status=1; fi
  echo '</testcase>'
"""

def _case_test_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, _SCRIPT % "".join([_CASE % case for case in ctx.attr.cases.items()]), True)
    return [DefaultInfo(executable = script)]

_ATTRS = {
    "cases": attr.string_dict(doc = "The shell command of each case.", default = {"a": "true"}),
    "data": attr.label_list(allow_files = True),
}

case_test = rule(implementation = _case_test_impl, attrs = _ATTRS, test = True)

_optimize = transition(
    implementation = lambda _settings, _attrs: {"//command_line_option:compilation_mode": "opt"},
    inputs = [],
    outputs = ["//command_line_option:compilation_mode"],
)

optimized_test = rule(implementation = _case_test_impl, attrs = _ATTRS, test = True, cfg = _optimize)
