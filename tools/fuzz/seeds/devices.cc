REGISTER_KERNEL_BUILDER(Name("Add").Device(DEVICE_CPU).TypeConstraint("T", {DT_FLOAT, DT_HALF}), A);
REGISTER_KERNEL_BUILDER(Name("Add").Device(DEVICE_DEFAULT).TypeConstraint<int32>("T"), A);
REGISTER2(UnaryOp, GPU, "Abs", functor::abs, float, double);
