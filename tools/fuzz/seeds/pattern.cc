#define WRAP(op) kernel(op, 1, 2, "float")
#if 0
kernel(Relu, 1, , "")
#elif defined FAST
kernel(Add, 7, 12, "float; (int8, float)")
#endif
kernel(Conv, 11, , "T=half")  /* R"x(raw)x" */
