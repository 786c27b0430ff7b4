typedef enum { kTfLiteBuiltinAdd = 0, kTfLiteBuiltinConv4d = 300 } TfLiteBuiltinOperator;
