// @@region_begin(extended_minimal_build_required_kernels)@@
Op{kOnnxDomain, "Transpose", 13},
// @@region_end(extended_minimal_build_required_kernels)@@
