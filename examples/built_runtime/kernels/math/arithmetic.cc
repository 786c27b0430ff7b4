#include "examples/built_runtime/core/options.pb.h"
#include "examples/built_runtime/core/registry.h"

REGISTER_EVERYWHERE(Add);
REGISTER_EVERYWHERE(Mul);
REGISTER_KERNEL(cpu, Sub);

#ifdef EXPERIMENTAL
REGISTER_KERNEL(cpu, Erf);
#endif

#if HAVE_FFT
REGISTER_KERNEL(cpu, Fft);
#endif

#if defined(__aarch64__)
REGISTER_KERNEL(cpu, Cast);
#endif
