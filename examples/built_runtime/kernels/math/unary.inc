UNARY(Abs)
#ifdef WITH_TANH
UNARY(Tanh)
#endif
