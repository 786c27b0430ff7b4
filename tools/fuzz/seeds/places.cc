#define UNARY(f) void f::run() { go(); }
UNARY(Abs)
void Add::run() { throw "no"; }
List ops() { return {{"Mul", 1}}; }
REG_CPU_OP(X, {K_Add, K_Mul}); REG_CPU_OP_OLD(X, K_Conv);
