<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" failures="3" skipped="2">
	<testsuite name="ops" tests="8" failures="3" errors="0" id="0" hostname="ci" skipped="2" time="0.006" timestamp="2026-12-31T01:05:02Z">
		<testcase name="TestAbs" classname="ops" time="0.000"></testcase>
		<testcase name="TestAdd" classname="ops" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<testcase name="TestAdd/float" classname="ops" time="0.000"></testcase>
		<testcase name="TestAdd/int" classname="ops" time="0.000">
			<failure message="Failed"><![CDATA[    ops_test.go:8: wrong sum]]></failure>
		</testcase>
		<testcase name="TestMul" classname="ops" time="0.000">
			<skipped message="Skipped"><![CDATA[    ops_test.go:10: no device]]></skipped>
		</testcase>
		<testcase name="TestNeg" classname="ops" time="0.000"></testcase>
		<testcase name="TestNeg/float" classname="ops" time="0.000">
			<skipped message="Skipped"><![CDATA[    ops_test.go:11: no device]]></skipped>
		</testcase>
		<testcase name="TestPow" classname="ops" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<system-out><![CDATA[panic: boom [recovered]
	panic: boom

goroutine 25 [running]:
testing.tRunner.func1.2({0x5031a0, 0x5519a0})
	/usr/lib/go-1.19/src/testing/testing.go:1396 +0x24e
testing.tRunner.func1()
	/usr/lib/go-1.19/src/testing/testing.go:1399 +0x39f
panic({0x5031a0, 0x5519a0})
	/usr/lib/go-1.19/src/runtime/panic.go:884 +0x212
ops.TestPow(0xc000098d00?)
	/home/ci/work/go/ops_test.go:12 +0x27
testing.tRunner(0xc0000996c0, 0x52f428)
	/usr/lib/go-1.19/src/testing/testing.go:1446 +0x10b
created by testing.(*T).Run
	/usr/lib/go-1.19/src/testing/testing.go:1493 +0x35f
exit status 2]]></system-out>
	</testsuite>
</testsuites>
