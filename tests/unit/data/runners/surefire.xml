<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="OpsTest" time="0.114" tests="9" errors="2" skipped="2" failures="3">
  <properties>
  </properties>
  <testcase name="testAbs" classname="OpsTest" time="0"/>
  <testcase name="testAdd" classname="OpsTest" time="0.011">
    <failure message="wrong sum" type="java.lang.AssertionError">java.lang.AssertionError: wrong sum
	at OpsTest.testAdd(OpsTest.java:5)
</failure>
    <rerunFailure message="wrong sum" type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError: wrong sum
	at OpsTest.testAdd(OpsTest.java:5)
</stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="testDiv" classname="OpsTest" time="0">
    <error message="by zero" type="java.lang.ArithmeticException">java.lang.ArithmeticException: by zero
	at OpsTest.testDiv(OpsTest.java:6)
</error>
    <rerunError message="by zero" type="java.lang.ArithmeticException">
      <stackTrace>java.lang.ArithmeticException: by zero
	at OpsTest.testDiv(OpsTest.java:6)
</stackTrace>
    </rerunError>
  </testcase>
  <testcase name="testMul" classname="OpsTest" time="0">
    <skipped message="later"/>
  </testcase>
  <testcase name="testNeg" classname="OpsTest" time="0">
    <skipped message="no device"/>
  </testcase>
  <testcase name="testPow" classname="OpsTest" time="0">
    <flakyFailure message="first try" type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError: first try
	at OpsTest.testPow(OpsTest.java:9)
</stackTrace>
    </flakyFailure>
  </testcase>
</testsuite>
