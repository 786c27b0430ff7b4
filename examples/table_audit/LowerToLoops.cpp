struct LowerAdd : OpConversionPattern<toy::AddOp> {};
struct LowerMul : OpConversionPattern<toy::MulOp> {};
