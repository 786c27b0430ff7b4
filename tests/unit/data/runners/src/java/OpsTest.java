import org.junit.*;
public class OpsTest {
  static int tries;
  @Test public void testAbs() {}
  @Test public void testAdd() { Assert.fail("wrong sum"); }
  @Test public void testDiv() { throw new ArithmeticException("by zero"); }
  @Ignore("later") @Test public void testMul() {}
  @Test public void testNeg() { Assume.assumeTrue("no device", false); }
  @Test public void testPow() { Assert.assertTrue("first try", tries++ > 0); }
}
