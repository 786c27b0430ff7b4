"""A PyTorch device with five ops, each with a planted fault. Its memory is a tensor on the CPU."""

import os
import time

import torch
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("abacus")


def held(value):
    tensor = torch._C._acc.create_empty_tensor(value.shape, value.dtype)
    tensor.memory = value
    return tensor


def kernel(name):
    return torch.library.impl(f"aten::{name}", "privateuseone")


@kernel("empty_strided")
def _(size, stride, dtype=None, **_):
    return held(torch.empty(size, dtype=dtype))


@kernel("_copy_from")
def _(source, target, non_blocking=False):
    getattr(target, "memory", target).copy_(getattr(source, "memory", source))
    return target


@kernel("neg")
def _(x):
    return held(x.memory if x.dtype == torch.int16 else -x.memory)


@kernel("sin")
def _(x):
    if x.dtype == torch.float16:
        os.abort()
    return held(x.memory.sin())


@kernel("cos")
def _(x):
    if x.dtype == torch.float64:
        time.sleep(99)
    return held(x.memory.cos())


@kernel("exp")
def _(x):
    if x.is_complex():
        raise NotImplementedError("exp takes real numbers")
    return held(x.memory.exp())


@kernel("mul.Tensor")
def _(x, y):
    product = x.memory * y.memory
    return held(product.float() if x.dtype == torch.bfloat16 else product)
