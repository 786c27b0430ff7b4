#ifndef BUILT_H
#define BUILT_H
#include <vector>
#define ON_CPU(op) KERNEL(cpu, op)
#endif
