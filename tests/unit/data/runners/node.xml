<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="ops" time="0.001943" disabled="0" errors="0" tests="2" failures="0" skipped="1" hostname="ci">
		<testcase name="abs" time="0.000821" classname="test"/>
		<testcase name="add" time="0.000102" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<!-- tests 1 -->
	<!-- suites 2 -->
	<!-- pass 1 -->
	<!-- fail 0 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 0 -->
	<!-- duration_ms 114.597349 -->
</testsuites>
