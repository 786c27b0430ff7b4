<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="6"
	failures="2"
	disabled="1"
	skipped="2"
	hostname="ci"
	time="0"
	timestamp="2026-12-26T08:43:42"
	>
	<testcase name="test_abs" classname="test_abs" time="0.00285032" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="test_neg" classname="test_neg" time="0.00225095" status="fail">
		<failure message=""/>
		<system-out>starting
wrong sign
</system-out>
	</testcase>
	<testcase name="test_sin" classname="test_sin" time="0" status="notrun">
		<skipped message="Unable to find executable"/>
		<system-out>Unable to find executable: never_built</system-out>
	</testcase>
	<testcase name="test_cos" classname="test_cos" time="0.00212577" status="notrun">
		<skipped message="SKIP_RETURN_CODE=77"/>
		<system-out></system-out>
	</testcase>
	<testcase name="test_tan" classname="test_tan" time="0" status="disabled">
		<system-out>Disabled</system-out>
	</testcase>
	<testcase name="test_exp" classname="test_exp" time="0.102228" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
</testsuite>
