"""Between Python's containers of integers and the library's."""

from collections.abc import Mapping, Sequence, Set
from itertools import chain
from typing import Any

import numpy as np

from . import _core
from ._frameworks import HOST, Array, is_instance, locate


def is_fmpz_mat(matrix: object) -> bool:
    return is_instance(matrix, "flint", "fmpz_mat")


def is_rows(matrix: object) -> bool:
    """NumPy would turn a sequence of large integers into floats. A memoryview has its own type."""
    return isinstance(matrix, Sequence) and not isinstance(matrix, memoryview)


def holds_objects(matrix: object) -> bool:
    if isinstance(matrix, np.ndarray):
        return bool(matrix.dtype == object)
    return is_rows(matrix) or is_fmpz_mat(matrix)


def read(matrix: Any) -> _core.Integers:
    """Copy a sequence of rows, an fmpz_mat or a NumPy array."""
    if is_fmpz_mat(matrix):
        return _core.Integers(matrix.entries(), matrix.nrows(), matrix.ncols())
    if is_rows(matrix):
        if not all(hasattr(row, "__len__") for row in matrix):
            raise ValueError("expected a list of rows, not a flat one")
        if any(isinstance(row, Mapping | Set) for row in matrix):
            raise TypeError("a row must hold its entries in order, as a dict or a set does not")
        lengths = sorted(set(map(len, matrix))) or [0]
        if len(lengths) > 1:
            raise ValueError(f"the rows have from {lengths[0]} to {lengths[-1]} entries")
        rows = (
            HOST.to_numpy(row).tolist() if isinstance(row, np.ndarray) else row for row in matrix
        )
        return _core.Integers(list(chain.from_iterable(rows)), len(matrix), lengths[0])
    if locate(matrix) != HOST:
        raise TypeError(f"expected Python integers or a NumPy array, not {type(matrix).__name__}")
    array = HOST.to_numpy(matrix)
    if array.ndim != 2:
        raise ValueError(f"expected an array [rows, columns], not one of shape {array.shape}")
    return _core.Integers(array.ravel().tolist(), *array.shape)


def to_rows(entries: list[int], rows: int, columns: int) -> list[list[int]]:
    return [entries[i * columns : (i + 1) * columns] for i in range(rows)]


def to_array(entries: list[int], rows: int, columns: int, dtype: type = object) -> Array:
    return np.fromiter(entries, dtype, len(entries)).reshape(rows, columns)
