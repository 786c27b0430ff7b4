<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Mocha Tests" time="0.001" tests="2" failures="0">
  <testsuite name="Root Suite" timestamp="2026-12-31T01:05:01" tests="0" time="0.000" failures="0">
  </testsuite>
  <testsuite name="ops" timestamp="2026-12-31T01:05:01" tests="2" file="/home/ci/work/mocha.js" time="0.001" failures="0">
    <testcase name="ops abs" time="0.000" classname="abs">
    </testcase>
    <testcase name="ops add" time="0.000" classname="add">
    </testcase>
  </testsuite>
</testsuites>