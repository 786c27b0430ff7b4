// A stand-in for a runtime's framework, in which a kernel is only its class's name.
#pragma once

#include <string>
#include <typeinfo>
#include <vector>

#define ONNX_OPERATOR_KERNEL_CLASS_NAME(provider, domain, version, op) \
  op##_##version
#define ONNX_OPERATOR_VERSIONED_KERNEL_CLASS_NAME(provider, domain, first, last, op) \
  op##_##first##_##last
#define ONNX_OPERATOR_TYPED_KERNEL_CLASS_NAME(provider, domain, version, type, op) \
  op##_##version##_##type
#define ONNX_OPERATOR_VERSIONED_TYPED_KERNEL_CLASS_NAME(provider, domain, first, last, type, op) \
  op##_##first##_##last##_##type
#define ONNX_OPERATOR_TWO_TYPED_KERNEL_CLASS_NAME(provider, domain, version, type1, type2, op) \
  op##_##version##_##type1##_##type2

struct KernelCreateInfo {
  const char* name;
};

using BuildKernelCreateInfoFn = KernelCreateInfo (*)();
using KernelRegistry = std::vector<std::string>;

template <typename Kernel>
KernelCreateInfo BuildKernelCreateInfo() {
  return {typeid(Kernel*).name()};
}

template <>
inline KernelCreateInfo BuildKernelCreateInfo<void>() {
  return {nullptr};
}

template <typename Table>
void RegisterAll(const Table& table, KernelRegistry& registry) {
  for (auto build : table) {
    if (const char* name = build().name) registry.push_back(name);
  }
}
