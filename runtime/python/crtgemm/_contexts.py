"""The library's contexts, which are lent to one call at a time and kept between calls."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from . import _core
from ._request import Request


@dataclass
class _Pool:
    device: _core.Device = _core.Device.auto
    device_index: int = 0
    threads: int = 0
    max_memory: int = 0
    idle: dict[int | None, list[_core.Context]] = field(default_factory=dict)

    def take(self, gpu: int | None) -> _core.Context:
        # No lock, which a fork could inherit while held: pop and append are atomic.
        try:
            return self.idle.setdefault(gpu, []).pop()
        except IndexError:
            if gpu is None:
                return _core.Context(self.device, self.device_index, self.threads)
            return _core.Context(_core.Device.cuda, gpu, self.threads)

    def give_back(self, gpu: int | None, context: _core.Context) -> None:
        self.idle[gpu].append(context)


_pool = _Pool()


def configure(
    *,
    device: Literal["auto", "cpu", "cuda"] = "auto",
    device_index: int = 0,
    threads: int = 0,
    max_memory: int = 0,
) -> None:
    """Replace all the settings of later products, and release the memory kept from earlier ones.

    Args:
        device: Where matrices in host memory are multiplied. ``"auto"`` takes the GPU for
            products that repay it. Arrays on a GPU are always multiplied there.
        device_index: Which GPU that is.
        threads: Host threads for each product; 0 takes every core.
        max_memory: The most bytes of workspace for each product; 0 leaves it to the library.

    Raises:
        RuntimeError: ``device`` is ``"cuda"`` and the GPU is not usable.
    """
    global _pool
    if device not in _core.Device.__members__:
        raise ValueError(f"device is {device!r}, but must be 'auto', 'cpu' or 'cuda'")
    if not 0 <= operator.index(max_memory) < 2**64:
        raise ValueError(f"max_memory is {max_memory}, but must be from 0 to 2**64 - 1")
    pool = _Pool(_core.Device[device], device_index, threads, max_memory)
    pool.give_back(None, pool.take(None))  # Reports a wrong setting now.
    _pool = pool


@contextmanager
def borrow(
    request: Request, gpu: int | None = None, stream: int = 0
) -> Iterator[tuple[_core.Context, _core.Options]]:
    """Lend a context for matrices on `gpu`, or in host memory."""
    pool = _pool
    options = request.to_options(stream, pool.max_memory)
    context = pool.take(gpu)
    try:
        yield context, options
    finally:
        pool.give_back(gpu, context)
