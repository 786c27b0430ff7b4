<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="0.36">
<testsuite name="Ops" tests="8" failures="3" skipped="3" time="0.05">
<testcase classname="Ops.Ops" name="abs.mlir" time="0.01"/>
<testcase classname="Ops.Ops" name="cos.mlir" time="0.03">
  <failure><![CDATA[Exit Code: 0

Command Output (stdout):
--
# RUN: at line 2
true
# executed command: true

--
]]></failure>
</testcase>
<testcase classname="Ops.Ops" name="exp.mlir" time="0.00">
  <skipped message="Unsupported configuration"/>
</testcase>
<testcase classname="Ops.Ops" name="log.mlir" time="0.00">
  <failure><![CDATA[Test has no 'RUN:' line]]></failure>
</testcase>
<testcase classname="Ops.Ops" name="neg.mlir" time="0.00">
  <failure><![CDATA[Exit Code: 1

Command Output (stdout):
--
# RUN: at line 1
sh -c 'echo error: failed to legalize >&2; exit 1'
# executed command: sh -c 'echo error: failed to legalize >&2; exit 1'
# .---command stderr------------
# | error: failed to legalize
# `-----------------------------
# error: command failed with exit status: 1

--
]]></failure>
</testcase>
<testcase classname="Ops.Ops" name="pow.mlir" time="0.00">
  <skipped message="Unsupported configuration"/>
</testcase>
<testcase classname="Ops.Ops" name="sin.mlir" time="0.00"/>
<testcase classname="Ops.Ops" name="tan.mlir" time="0.00">
  <skipped message="Missing required feature(s): gpu"/>
</testcase>
</testsuite>
</testsuites>
