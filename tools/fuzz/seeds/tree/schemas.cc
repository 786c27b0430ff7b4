constexpr const char* doc = R"DOC(It has "quotes", and ) a bracket.)DOC";
void Pool(OpSchema& schema) { schema.SetDomain(kMSNchwcDomain); schema.Input(0, "X", "", "T"); }
ONNX_MS_OPERATOR_SET_SCHEMA(MatMulNBits, 1, OpSchema()
    .SetDoc(doc)
    .Attr("bits", "How many", AttributeProto::INT, static_cast<int64_t>(4))
    .Input(1, "bias", "It is " "added", "T", OpSchema::Optional)
    .Input(0, "A", "", "T")
    .Output(0, "Y", "", "tensor(float)", OpSchema::Variadic, false)
    .TypeConstraint("T", {"tensor(float)", "tensor(float16)"}, "")
    .TypeAndShapeInferenceFunction([](InferenceContext& ctx) { if (a < b) { fail("x"); } }));
ONNX_CONTRIB_OPERATOR_SET_SCHEMA(Affine, 1, OpSchema());
ONNX_CONTRIB_OPERATOR_SET_SCHEMA(Affine, 10, OpSchema().Deprecate());
void RegisterContribSchemas() {
  ONNX_CONTRIB_OPERATOR_SCHEMA(LayerNormalization).SetDomain(kOnnxDomain).SinceVersion(1);
  ONNX_CONTRIB_OPERATOR_SCHEMA(MaxPool).FillUsing(Pool);
  ONNX_CONTRIB_OPERATOR_SCHEMA_ELSEWHERE(Range, Describe);
}
OpSchema& Describe(OpSchema&& s) { return s.SetDomain(kMSDomain).SinceVersion(2); }
void Nhwc(const Fn& f, OpSchema&& schema) {
  f(std::move(OpSchema(schema).SetDomain(kMSInternalNHWCDomain)));
}
#define COPY(fn, op, since) \
  Nhwc(fn, GetOpSchema<ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Microsoft, since, op)>())
void Set::ForEachSchema(const Fn& fn) { COPY(fn, MatMulNBits, 1); }
