<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="ops">
    <testcase name="test_add" classname="Ops">
      <properties><property name="op" value="Add"/><property name="backend" value="cpu"/></properties>
    </testcase>
    <testcase name="ops__op__Conv__backend__cpu"><failure message="1 &lt; 2"/></testcase>
    <testcase name="ops__op__Relu__backend__cpu" value_param="3"><skipped type="pytest.xfail"/></testcase>
  </testsuite>
</testsuites>
