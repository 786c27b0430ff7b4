<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="0" skipped="0" tests="1" time="0.116" timestamp="2026-12-26T08:43:43.843761+00:00" hostname="ci"><testcase classname="" name="broken" time="0.000"><error message="collection failure">ImportError while importing test module '/home/ci/work/broken.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/usr/lib/python3.11/importlib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
broken.py:1: in &lt;module&gt;
    import no_such_module
E   ModuleNotFoundError: No module named 'no_such_module'</error></testcase></testsuite></testsuites>