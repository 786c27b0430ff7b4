class MicroMutableOpResolver {
  TfLiteStatus AddAdd() { return AddBuiltin(BuiltinOperator_ADD, Register_ADD(), ParseAdd); }
  TfLiteStatus AddOwn() { return AddCustom("Own", Register_OWN()); }
  TfLiteStatus AddNpu() { return AddCustom(Name(), Register_NPU()); }
};
void Add(MicroMutableOpResolver<3>& ops) { ops.AddAdd(); ops.AddOwn(); ops.AddOther(); }
