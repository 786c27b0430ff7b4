<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="8"
	failures="2"
	disabled="1"
	skipped="4"
	hostname="ci"
	time="0"
	timestamp="2026-12-29T23:22:35"
	>
	<testcase name="test_abs" classname="test_abs" time="0.00852027" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="test_neg" classname="test_neg" time="0.00631206" status="fail">
		<failure message=""/>
		<system-out>starting
wrong sign
</system-out>
	</testcase>
	<testcase name="test_sin" classname="test_sin" time="0" status="notrun">
		<skipped message="Unable to find executable"/>
		<system-out>Unable to find executable: never_built</system-out>
	</testcase>
	<testcase name="test_cos" classname="test_cos" time="0.00500601" status="notrun">
		<skipped message="SKIP_RETURN_CODE=77"/>
		<system-out></system-out>
	</testcase>
	<testcase name="test_tan" classname="test_tan" time="0" status="disabled">
		<system-out>Disabled</system-out>
	</testcase>
	<testcase name="test_exp" classname="test_exp" time="0.102687" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
	<testcase name="test_log" classname="test_log" time="0" status="notrun">
		<skipped message="Failed to change working directory"/>
		<system-out>Failed to change working directory to /no/such/folder : No such file or directory</system-out>
	</testcase>
	<testcase name="test_pow" classname="test_pow" time="0" status="notrun">
		<skipped message="Insufficient resources"/>
		<system-out>Insufficient resources for test test_pow:

  Test requested resources of type 'gpus' which does not exist

Resource spec file:

  /home/ci/work/no_gpus.json</system-out>
	</testcase>
</testsuite>
