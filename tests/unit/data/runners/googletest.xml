<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" failures="3" disabled="1" errors="0" time="0." timestamp="2026-12-26T08:43:42.132" name="AllTests">
  <testsuite name="AbsOpTest" tests="2" failures="1" disabled="0" skipped="0" errors="0" time="0." timestamp="2026-12-26T08:43:42.132">
    <testcase name="Float" file="ops_test.cc" line="6" status="run" result="completed" time="0." timestamp="2026-12-26T08:43:42.132" classname="AbsOpTest" />
    <testcase name="Half" file="ops_test.cc" line="7" status="run" result="completed" time="0." timestamp="2026-12-26T08:43:42.132" classname="AbsOpTest">
      <failure message="ops_test.cc:7&#x0A;Expected equality of these values:&#x0A;  1&#x0A;  2&#x0A;no half kernel&#x0A;" type=""><![CDATA[ops_test.cc:7
Expected equality of these values:
  1
  2
no half kernel
]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="NegOpTest" tests="2" failures="0" disabled="1" skipped="1" errors="0" time="0." timestamp="2026-12-26T08:43:42.132">
    <testcase name="Float" file="ops_test.cc" line="8" status="run" result="skipped" time="0." timestamp="2026-12-26T08:43:42.132" classname="NegOpTest">
      <skipped message="ops_test.cc:8&#x0A;needs a GPU&#x0A;"><![CDATA[ops_test.cc:8
needs a GPU
]]></skipped>
    </testcase>
    <testcase name="DISABLED_Double" file="ops_test.cc" line="9" status="notrun" result="suppressed" time="0." timestamp="1970-01-01T00:00:00.000" classname="NegOpTest" />
  </testsuite>
  <testsuite name="CosOpTest/0" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0." timestamp="2026-12-26T08:43:42.132">
    <testcase name="Works" type_param="float" file="ops_test.cc" line="15" status="run" result="completed" time="0." timestamp="2026-12-26T08:43:42.132" classname="CosOpTest/0" />
  </testsuite>
  <testsuite name="CosOpTest/1" tests="1" failures="1" disabled="0" skipped="0" errors="0" time="0." timestamp="2026-12-26T08:43:42.132">
    <testcase name="Works" type_param="double" file="ops_test.cc" line="15" status="run" result="completed" time="0." timestamp="2026-12-26T08:43:42.132" classname="CosOpTest/1">
      <failure message="ops_test.cc:15&#x0A;Expected equality of these values:&#x0A;  sizeof(TypeParam)&#x0A;    Which is: 8&#x0A;  4u&#x0A;    Which is: 4&#x0A;" type=""><![CDATA[ops_test.cc:15
Expected equality of these values:
  sizeof(TypeParam)
    Which is: 8
  4u
    Which is: 4
]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="All/Node" tests="2" failures="1" disabled="0" skipped="0" errors="0" time="0." timestamp="2026-12-26T08:43:42.132">
    <testcase name="Runs/0" value_param="(&quot;test_sin&quot;, &quot;cpu&quot;)" file="ops_test.cc" line="18" status="run" result="completed" time="0." timestamp="2026-12-26T08:43:42.132" classname="All/Node" />
    <testcase name="Runs/1" value_param="(&quot;test_tan&quot;, &quot;cpu&quot;)" file="ops_test.cc" line="18" status="run" result="completed" time="0." timestamp="2026-12-26T08:43:42.132" classname="All/Node">
      <failure message="ops_test.cc:18&#x0A;Expected equality of these values:&#x0A;  std::get&lt;0&gt;(GetParam())&#x0A;    Which is: &quot;test_tan&quot;&#x0A;  &quot;test_sin&quot;&#x0A;" type=""><![CDATA[ops_test.cc:18
Expected equality of these values:
  std::get<0>(GetParam())
    Which is: "test_tan"
  "test_sin"
]]></failure>
    </testcase>
  </testsuite>
</testsuites>
