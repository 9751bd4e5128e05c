"""Choosing where torch networks run."""

import ctypes
import logging
import re
import warnings
from functools import cache

from skeleton_ar.core.errors import InputError
from skeleton_ar.system.torch_on_demand import require_torch

_log = logging.getLogger(__name__)


@cache
def resolve_device(device: str) -> str:
    """Turn `auto` into `cuda` or `cpu`, and refuse a device that can't be used."""
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", device):
        raise InputError(f"device must be auto, cpu, cuda or cuda:N, not {device!r}")
    # Without a driver, there is no need to pay for importing torch.
    if device == "cpu" or (device == "auto" and not has_gpu_driver()):
        return "cpu"
    gpu = "cuda" if device == "auto" else device
    if not (fault := gpu_fault(gpu)):
        return gpu
    if device != "auto":
        raise InputError(f"device is {device!r}, but {fault}")
    _log.warning("Using the CPU, since %s", fault)
    return "cpu"


def has_gpu_driver() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def gpu_fault(device: str = "cuda") -> str | None:
    """torch counts a GPU whose driver or card is too old, so only a sum on it can tell."""
    if not has_gpu_driver():
        return "there is no NVIDIA driver"
    require_torch("a GPU")
    import torch

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the error says the same
        if int(device.partition(":")[2] or 0) >= (count := torch.cuda.device_count()):
            return f"torch finds {count} CUDA devices"
        try:
            torch.ones(2, device=device).sum().item()
        except Exception as error:  # its type depends on torch's version, and on what failed
            return f"torch can't use the GPU: {str(error).strip().splitlines()[0]}"
    return None
