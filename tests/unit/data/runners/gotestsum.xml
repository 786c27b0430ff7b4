<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" failures="3" errors="0" time="0.271413">
	<testsuite tests="8" failures="3" time="0.008000" name="ops" timestamp="2026-12-31T01:05:02Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="ops" name="TestAdd/int" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestAdd/int&#xA;    ops_test.go:8: wrong sum&#xA;    --- FAIL: TestAdd/int (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="ops" name="TestAdd" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestAdd&#xA;--- FAIL: TestAdd (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="ops" name="TestPow" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestPow&#xA;--- FAIL: TestPow (0.00s)&#xA;panic: boom [recovered]&#xA;&#x9;panic: boom&#xA;&#xA;goroutine 25 [running]:&#xA;testing.tRunner.func1.2({0x5031a0, 0x5519a0})&#xA;&#x9;/usr/lib/go-1.19/src/testing/testing.go:1396 +0x24e&#xA;testing.tRunner.func1()&#xA;&#x9;/usr/lib/go-1.19/src/testing/testing.go:1399 +0x39f&#xA;panic({0x5031a0, 0x5519a0})&#xA;&#x9;/usr/lib/go-1.19/src/runtime/panic.go:884 +0x212&#xA;ops.TestPow(0xc000082ea0?)&#xA;&#x9;/home/ci/work/go/ops_test.go:12 +0x27&#xA;testing.tRunner(0xc000083860, 0x52f428)&#xA;&#x9;/usr/lib/go-1.19/src/testing/testing.go:1446 +0x10b&#xA;created by testing.(*T).Run&#xA;&#x9;/usr/lib/go-1.19/src/testing/testing.go:1493 +0x35f&#xA;</failure>
		</testcase>
		<testcase classname="ops" name="TestMul" time="0.000000">
			<skipped message="=== RUN   TestMul&#xA;    ops_test.go:10: no device&#xA;--- SKIP: TestMul (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="ops" name="TestNeg/float" time="0.000000">
			<skipped message="=== RUN   TestNeg/float&#xA;    ops_test.go:11: no device&#xA;    --- SKIP: TestNeg/float (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="ops" name="TestAbs" time="0.000000"></testcase>
		<testcase classname="ops" name="TestAdd/float" time="0.000000"></testcase>
		<testcase classname="ops" name="TestNeg" time="0.000000"></testcase>
	</testsuite>
</testsuites>