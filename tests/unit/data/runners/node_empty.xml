<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="ops" time="0.002629" disabled="0" errors="0" tests="2" failures="0" skipped="0" hostname="ci">
		<testcase name="abs" time="0.000823" classname="test"/>
		<testcase name="add" time="0.000130" classname="test"/>
	</testsuite>
	<!-- tests 1 -->
	<!-- suites 2 -->
	<!-- pass 1 -->
	<!-- fail 0 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 0 -->
	<!-- duration_ms 152.704074 -->
</testsuites>
