#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

TfLiteStatus AddOps(tflite::MicroMutableOpResolver<3>& ops) {
  TF_LITE_ENSURE_STATUS(ops.AddConv2D());
  TF_LITE_ENSURE_STATUS(ops.AddFullyConnected());
  TF_LITE_ENSURE_STATUS(ops.AddSoftmax());
  return kTfLiteOk;
}
