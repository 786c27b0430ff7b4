#define KERNEL(T, ...) \
  REGISTER_KERNEL_BUILDER(Name("Add").Device(DEVICE_CPU).TypeConstraint<T>("T"), Add<T __VA_OPT__(,) __VA_ARGS__>)
#define NAMED(op) REGISTER_CPU_OPERATOR_STR(#op, op##Op)
TF_CALL_float(KERNEL);
FOR_ALL(KERNEL);
#if FAST
NAMED(Conv);
#undef NAMED
#endif
REGISTER_CPU_OPERATOR(Relu, ReluOp<float, 1'000>);  // R"(text)"
