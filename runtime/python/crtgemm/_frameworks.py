"""How each kind of array is viewed and allocated. Nothing here imports a framework."""

import sys
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _core

Array = Any
"""An array of NumPy, PyTorch, CuPy or JAX."""

ResultType = Literal["int64", "float64"]

_DLPACK_CUDA = 2
# The product runs on the producer's own stream, so there is nothing to wait for.
_NO_SYNCHRONISATION = -1


@dataclass(frozen=True)
class Place(ABC):
    """A framework and one of its devices."""

    device: Any

    @property
    def gpu(self) -> int | None:
        """The CUDA device, or None for host memory."""
        return None

    def current_stream(self) -> int:
        return 0

    def selected(self) -> AbstractContextManager[object]:
        """Make the device current, as the other methods need."""
        return nullcontext()

    def view(self, array: Array) -> _core.Matrix:
        array = self.admit(array)
        # A bool is True for any byte but zero, and Pillow's bitmaps hold 255.
        if str(array.dtype).endswith("bool"):
            array = self.get_bytes(array) != 0
        return _core.Matrix(self.export(array))

    def admit(self, array: Array) -> Array:
        """The array, or a copy where DLPack or the library could not take it as it is."""
        return array

    def get_bytes(self, array: Array) -> Array:
        return array.view(np.uint8)

    @abstractmethod
    def export(self, array: Array) -> Any:
        """A DLPack capsule, or an object that makes one."""

    @abstractmethod
    def allocate(self, shape: tuple[int, ...], dtype: ResultType) -> Array: ...

    @abstractmethod
    def stack(self, arrays: list[Array]) -> Array: ...

    def to_numpy(self, array: Array) -> Array:
        if np.ma.is_masked(array):
            raise TypeError("a matrix cannot have masked entries; fill them first")
        return np.asarray(array)


class NumPy(Place):
    def admit(self, array: Array) -> Array:
        array = self.to_numpy(array)
        if array.dtype.kind not in "biu" and array.dtype.type is not np.float64:
            raise TypeError(f"a matrix must hold integers or float64, not {array.dtype}")
        if array.dtype.isnative and array.flags.aligned:
            return array
        return array.astype(array.dtype.newbyteorder("="))

    def export(self, array: Array) -> Any:
        return array

    def allocate(self, shape: tuple[int, ...], dtype: ResultType) -> Array:
        return np.empty(shape, dtype)

    def stack(self, arrays: list[Array]) -> Array:
        return np.stack(arrays)


class PyTorch(Place):
    @property
    def gpu(self) -> int | None:
        return self.device.index if self.device.type == "cuda" else None

    def current_stream(self) -> int:
        if self.gpu is None:
            return 0
        return int(sys.modules["torch"].cuda.current_stream(self.device).cuda_stream)

    def selected(self) -> AbstractContextManager[object]:
        return nullcontext() if self.gpu is None else sys.modules["torch"].cuda.device(self.device)

    def admit(self, array: Array) -> Array:
        # DLPack cannot express a lazy negation.
        return array.resolve_neg()

    def get_bytes(self, array: Array) -> Array:
        return array.view(sys.modules["torch"].uint8)

    def export(self, array: Array) -> Any:
        return array.__dlpack__(stream=None if self.gpu is None else _NO_SYNCHRONISATION)

    def allocate(self, shape: tuple[int, ...], dtype: ResultType) -> Array:
        torch = sys.modules["torch"]
        return torch.empty(shape, dtype=getattr(torch, dtype), device=self.device)

    def stack(self, arrays: list[Array]) -> Array:
        return sys.modules["torch"].stack(arrays)

    def to_numpy(self, array: Array) -> Array:
        return array.cpu().numpy()


class CuPy(Place):
    @property
    def gpu(self) -> int:
        return int(self.device)

    def current_stream(self) -> int:
        return int(sys.modules["cupy"].cuda.get_current_stream().ptr)

    def selected(self) -> AbstractContextManager[object]:
        device: AbstractContextManager[object] = sys.modules["cupy"].cuda.Device(self.device)
        return device

    def admit(self, array: Array) -> Array:
        # Not every version exports a negative stride with its sign.
        return array.copy() if any(stride < 0 for stride in array.strides) else array

    def export(self, array: Array) -> Any:
        return array.__dlpack__(stream=_NO_SYNCHRONISATION)

    def allocate(self, shape: tuple[int, ...], dtype: ResultType) -> Array:
        return sys.modules["cupy"].empty(shape, dtype)

    def stack(self, arrays: list[Array]) -> Array:
        return sys.modules["cupy"].stack(arrays)

    def to_numpy(self, array: Array) -> Array:
        return array.get()


@dataclass(frozen=True)
class Jax(Place):
    """JAX has no current stream: the product waits for its operands, and uses the default one."""

    cuda_index: int | None

    @property
    def gpu(self) -> int | None:
        return self.cuda_index

    def export(self, array: Array) -> Any:
        return array.block_until_ready().__dlpack__()

    def allocate(self, shape: tuple[int, ...], dtype: ResultType) -> Array:
        jax = sys.modules["jax"]
        if jax.dtypes.canonicalize_dtype(dtype) != dtype:
            raise TypeError(f"JAX would truncate a result of {dtype}; set jax_enable_x64")
        # JAX's arrays are immutable, but this one is complete before anything else can read it.
        return jax.numpy.zeros(shape, dtype, device=self.device)

    def stack(self, arrays: list[Array]) -> Array:
        return sys.modules["jax"].numpy.stack(arrays)


HOST = NumPy("cpu")


def is_instance(value: object, module: str, name: str) -> bool:
    """A class whose module has not been imported has no instances."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _locate_one(array: Array) -> Place:
    if is_instance(array, "torch", "Tensor"):
        return PyTorch(array.device)
    if is_instance(array, "cupy", "ndarray"):
        return CuPy(array.device.id)
    if is_instance(array, "jax", "Array"):
        if is_instance(array, "jax.core", "Tracer"):
            raise TypeError("crtgemm cannot be traced; call it outside jit, grad and vmap")
        kind, index = array.__dlpack_device__()
        return Jax(next(iter(array.devices())), index if kind == _DLPACK_CUDA else None)
    return HOST


def locate(*arrays: Array) -> Place:
    """The place of all the arrays. Whatever belongs to no other framework is NumPy's."""
    first, *others = map(_locate_one, arrays)
    for other in others:
        if type(other) is not type(first):
            raise TypeError(
                f"the operands mix arrays of {type(first).__name__} and {type(other).__name__}"
            )
        if other != first:
            raise ValueError(f"the operands are on two devices, {first.device} and {other.device}")
    return first
