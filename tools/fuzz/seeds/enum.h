#define OPS(X) X(Add) X(Mul)
#define E(n) n,
#pragma push_macro("E")
namespace toy {
typedef enum class [[nodiscard]] Op : int {
  OPS(E)
#ifdef FAST
  Conv = (1 << 2),
#endif
} OpType;
}
#pragma pop_macro("E")
