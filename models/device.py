"""Where the models run."""

import ctypes
import sys
from typing import Literal

lazy import torch

from domain.errors import ModelError


def choose_device(wanted: str) -> Literal["cpu", "cuda"]:
    if wanted != "cpu" and _has_cuda():
        return "cuda"
    if wanted == "cuda":
        raise ModelError("models.device is cuda, but torch finds no CUDA device here. Set it to auto or cpu.")
    return "cpu"


def _has_cuda() -> bool:
    # Importing torch takes seconds, and without NVIDIA's driver its answer is known.
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return torch.cuda.is_available()


def quickest_dtype(device: str) -> Literal["bfloat16", "float32"]:
    """bfloat16 only where the hardware has it: emulated, it is far slower than float32."""
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return "bfloat16" if native else "float32"
