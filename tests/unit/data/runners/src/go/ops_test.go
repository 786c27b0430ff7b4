package ops

import "testing"

func TestAbs(t *testing.T) {}
func TestAdd(t *testing.T) {
	t.Run("float", func(t *testing.T) {})
	t.Run("int", func(t *testing.T) { t.Error("wrong sum") })
}
func TestMul(t *testing.T) { t.Skip("no device") }
func TestNeg(t *testing.T) { t.Run("float", func(t *testing.T) { t.Skip("no device") }) }
func TestPow(t *testing.T) { panic("boom") }
func TestSub(t *testing.T) {}
