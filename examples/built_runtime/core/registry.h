#ifndef CORE_REGISTRY_H_
#define CORE_REGISTRY_H_

#include <cstdio>

#include "examples/built_runtime/core/config.h"

// A real runtime would fill a table. This one prints each kernel as the program starts.
#define REGISTER_KERNEL(device, op) \
  static const int device##_##op __attribute__((used)) = std::puts(#device " " #op)

#if USE_CUDA
#define REGISTER_EVERYWHERE(op) \
  REGISTER_KERNEL(cpu, op);     \
  REGISTER_KERNEL(gpu, op)
#else
#define REGISTER_EVERYWHERE(op) REGISTER_KERNEL(cpu, op)
#endif

#endif  // CORE_REGISTRY_H_
