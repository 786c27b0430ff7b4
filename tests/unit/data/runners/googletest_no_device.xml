<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" failures="0" disabled="1" errors="0" time="0." timestamp="2026-12-29T23:22:35.185" name="AllTests">
  <testsuite name="AbsOpTest" tests="2" failures="0" disabled="0" skipped="0" errors="0" time="0." timestamp="1970-01-01T00:00:00.000">
    <testcase name="Float" file="ops_test.cc" line="14" status="run" result="completed" time="0." timestamp="1970-01-01T00:00:00.000" classname="AbsOpTest" />
    <testcase name="Half" file="ops_test.cc" line="15" status="run" result="completed" time="0." timestamp="1970-01-01T00:00:00.000" classname="AbsOpTest" />
  </testsuite>
  <testsuite name="NegOpTest" tests="2" failures="0" disabled="1" skipped="0" errors="0" time="0." timestamp="1970-01-01T00:00:00.000">
    <testcase name="Float" file="ops_test.cc" line="16" status="run" result="completed" time="0." timestamp="1970-01-01T00:00:00.000" classname="NegOpTest" />
    <testcase name="DISABLED_Double" file="ops_test.cc" line="17" status="notrun" result="suppressed" time="0." timestamp="1970-01-01T00:00:00.000" classname="NegOpTest" />
  </testsuite>
  <testsuite name="CosOpTest/0" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0." timestamp="1970-01-01T00:00:00.000">
    <testcase name="Works" type_param="float" file="ops_test.cc" line="23" status="run" result="completed" time="0." timestamp="1970-01-01T00:00:00.000" classname="CosOpTest/0" />
  </testsuite>
  <testsuite name="CosOpTest/1" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0." timestamp="1970-01-01T00:00:00.000">
    <testcase name="Works" type_param="double" file="ops_test.cc" line="23" status="run" result="completed" time="0." timestamp="1970-01-01T00:00:00.000" classname="CosOpTest/1" />
  </testsuite>
  <testsuite name="All/Node" tests="2" failures="0" disabled="0" skipped="0" errors="0" time="0." timestamp="1970-01-01T00:00:00.000">
    <testcase name="Runs/0" value_param="(&quot;test_sin&quot;, &quot;cpu&quot;)" file="ops_test.cc" line="26" status="run" result="completed" time="0." timestamp="1970-01-01T00:00:00.000" classname="All/Node" />
    <testcase name="Runs/1" value_param="(&quot;test_tan&quot;, &quot;cpu&quot;)" file="ops_test.cc" line="26" status="run" result="completed" time="0." timestamp="1970-01-01T00:00:00.000" classname="All/Node" />
  </testsuite>
</testsuites>
