- func: add.Tensor(Tensor self, *, int[2] a=[1, 1]) -> Tensor
  structured_delegate: add.out
  tags: [core]
- func: add.out(Tensor self, *, int[2] a=[1, 1], Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch:
    CPU, XPU: add_out
- func: t(Tensor(a) self) -> Tensor(a)
  autogen: t.out
  tags: core
