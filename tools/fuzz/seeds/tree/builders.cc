namespace npu {
void Add(Registrations& all) {
  CreateSimpleOpBuilder("Abs", all);
#if NPU > 2
  CreateGeluOpBuilder("Gelu", all);
#endif
}
std::vector<SupportedOp> ops = {{"Neg", V_2020_4, {"CPU"}}};
}
