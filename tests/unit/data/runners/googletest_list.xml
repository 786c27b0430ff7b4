<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" name="AllTests">
  <testsuite name="AbsOpTest" tests="2">
    <testcase name="Float" file="ops_test.cc" line="6" />
    <testcase name="Half" file="ops_test.cc" line="7" />
  </testsuite>
  <testsuite name="NegOpTest" tests="2">
    <testcase name="Float" file="ops_test.cc" line="8" />
    <testcase name="DISABLED_Double" file="ops_test.cc" line="9" />
  </testsuite>
  <testsuite name="CosOpTest/0" tests="1">
    <testcase name="Works" type_param="float" file="ops_test.cc" line="15" />
  </testsuite>
  <testsuite name="CosOpTest/1" tests="1">
    <testcase name="Works" type_param="double" file="ops_test.cc" line="15" />
  </testsuite>
  <testsuite name="All/Node" tests="2">
    <testcase name="Runs/0" value_param="(&quot;test_sin&quot;, &quot;cpu&quot;)" file="ops_test.cc" line="18" />
    <testcase name="Runs/1" value_param="(&quot;test_tan&quot;, &quot;cpu&quot;)" file="ops_test.cc" line="18" />
  </testsuite>
</testsuites>
