<testsuite name="Mocha Tests" tests="2" failures="0" errors="1" skipped="0" timestamp="Thu, 31 Dec 2026 01:05:01 GMT" time="0.019">
<testcase classname="ops" name="abs" file="/home/ci/work/mocha.js" time="0.013"/>
<testcase classname="ops" name="add" file="/home/ci/work/mocha.js" time="0"><failure>wrong sum
Error: wrong sum
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
</testsuite>
