#ifndef SETS_H
#define SETS_H
class ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Onnx, 7, Add);
class ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Onnx, 13, Add);  // Newer.
#if defined(ML) && (LEVEL << 1) > 0x2 ? 1 : -1 % 3
class ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(OnnxML, 1, Scaler);
#elif !__has_include("x.h")
class ONNX_PREVIEW_OPERATOR_SET_SCHEMA_CLASS_NAME(1, Adam);
#endif
#endif
