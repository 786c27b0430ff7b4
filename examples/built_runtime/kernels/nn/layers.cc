#include "examples/built_runtime/core/registry.h"

REGISTER_EVERYWHERE(Relu);
REGISTER_KERNEL(cpu, Conv);
