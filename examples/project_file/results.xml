<testsuite name="dsp">
  <testcase classname="kernels" name="Add.small"/>
  <testcase classname="kernels" name="Conv2d.padded"/>
  <testcase classname="kernels" name="Conv2d.dilated"><failure message="off by 3"/></testcase>
</testsuite>
