"""Products of arrays, where they lie."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from . import _contexts, _core
from ._frameworks import Array, Place, ResultType, locate
from ._request import Request


@dataclass
class Multiplier:
    place: Place
    context: _core.Context
    options: _core.Options
    phase_seconds: tuple[float, ...] = ()
    """Of the last product, if the request was to time it."""

    def view(self, array: Array, dimensions: int = 2) -> _core.Matrix:
        if np.ndim(array) != dimensions:
            axes = "[rows, columns]" if dimensions == 2 else "[limbs, rows, columns]"
            raise ValueError(f"expected an array {axes}, not one of shape {tuple(np.shape(array))}")
        return self.place.view(array)

    def view_floats(self, array: Array) -> _core.Matrix:
        matrix = self.view(array)
        if not matrix.is_float:
            raise TypeError("expected an array of float64")
        return matrix

    def view_double_doubles(self, hi: Array, lo: Array) -> _core.Matrix:
        pair = _core.Matrix.pair(self.view_floats(hi), self.view_floats(lo))
        return pair or self.place.view(self.place.stack([hi, lo]))

    def multiply(
        self, a: _core.Matrix, b: _core.Matrix, dtype: ResultType, limbs: int | None = None
    ) -> Array:
        """A B as a new array [rows, columns], or [limbs, rows, columns]."""
        (rows, a_columns), (b_rows, columns) = a.shape, b.shape
        if a_columns != b_rows:
            raise ValueError(f"the sums have {a_columns} terms in A, but {b_rows} in B")
        shape = (rows, columns) if limbs is None else (limbs, rows, columns)
        product = self.place.allocate(shape, dtype)
        seconds = self.context.multiply(a, b, self.place.view(product), self.options)
        self.phase_seconds = tuple(seconds)
        return product

    def multiply_to_limbs(self, a: _core.Matrix, b: _core.Matrix) -> Array:
        return self.multiply(a, b, "int64", self.context.count_result_limbs(a, b, self.options))


@contextmanager
def multiplier_for(request: Request, *arrays: Array) -> Iterator[Multiplier]:
    """Work on the arrays' device and on its current stream."""
    place = locate(*arrays)
    with place.selected(), _contexts.borrow(request, place.gpu, place.current_stream()) as lent:
        yield Multiplier(place, *lent)
