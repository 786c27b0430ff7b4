<testsuite name="ops">
  <testcase classname="ops" name="t__op__Add__opset__14[f32]"/>
  <testcase classname="ops" name="t__op__Add__opset__14[f16]"><failure message="overflow"/></testcase>
</testsuite>
