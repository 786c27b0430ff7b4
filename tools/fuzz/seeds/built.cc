#include "built.h"
ON_CPU(Add);
#if WITH_MUL
ON_CPU(Mul);
#endif
