<testsuite name="Mocha Tests" tests="2" failures="0" errors="0" skipped="0" timestamp="Thu, 31 Dec 2026 01:05:01 GMT" time="0.001">
<testcase classname="ops" name="abs" file="/home/ci/work/mocha.js" time="0"/>
<testcase classname="ops" name="add" file="/home/ci/work/mocha.js" time="0"/>
</testsuite>
