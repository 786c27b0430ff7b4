- op: add.out
  type_alias:
    T0: [Float]
  kernels:
    - arg_meta: {self: [T0, D0]}
      kernel_name: add_out
- func: t_copy.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  dispatch:
    CPU: t_copy_out
