"""The ordinary product, of whatever holds a matrix."""

from typing import Any, SupportsIndex

import numpy as np

from . import _contexts, _integers
from ._dense import multiplier_for
from ._frameworks import HOST, Array
from ._request import Accuracy, Request


def matmul(
    a: Any, b: Any, *, mod: SupportsIndex | None = None, accuracy: Accuracy = "bounded"
) -> Any:
    """Return A B: exactly for integers, and to a proved accuracy for float64.

    Args:
        a: A matrix [M, K]: an array of NumPy, PyTorch, CuPy or JAX, a list of rows of
            integers, or python-flint's ``fmpz_mat``.
        b: A matrix [K, N] on the same device. Both hold integers, or both float64.
        mod: Reduce an integer result into [0, mod).
        accuracy: For float64. ``"bounded"`` errs by at most 4u (|A||B|) in each entry, and
            ``"rounded"`` is correctly rounded. A number keeps that many bits under each row's
            and column's maximum, with normwise accuracy only.

    Returns:
        float64 for float64. For integers: an ``fmpz_mat``, lists or a NumPy object array, to
        match ``a``; or, for the other frameworks, int64 limbs [L, M, N] on the same device (see
        :func:`crtgemm.exact.unpack`). With ``mod`` up to 2**63, an array is plain int64 [M, N].

    Raises:
        TypeError: The entries or the kinds of array do not go together.
        ValueError: A shape, a device or an option is wrong.
        MemoryError: The result or the least workspace does not fit.
    """
    return _multiply([a, b], Request(mod, accuracy))


def gram(x: Any, *, mod: SupportsIndex | None = None, accuracy: Accuracy = "bounded") -> Any:
    """Return X Xᵀ, for about half the work of :func:`matmul`, whose rules it follows."""
    return _multiply([x], Request(mod, accuracy))


def _multiply(operands: list[Any], request: Request) -> Any:
    """A lone operand is multiplied by its transpose."""
    if any(map(_integers.holds_objects, operands)):
        return _multiply_objects(operands, request)
    return _multiply_arrays(operands, request)


def _multiply_objects(operands: list[Any], request: Request) -> Any:
    a, *others = map(_integers.read, operands)
    b = others[0] if others else a.transposed()
    with _contexts.borrow(request) as (context, options):
        entries = context.multiply_integers(a, b, options)
    model, rows, columns = operands[0], a.shape[0], b.shape[1]
    if _integers.is_fmpz_mat(model):
        return type(model)(rows, columns, entries)
    if _integers.is_rows(model):
        return _integers.to_rows(entries, rows, columns)
    dtype = np.int64 if request.has_int64_residues else object
    return _integers.to_array(entries, rows, columns, dtype)


def _multiply_arrays(operands: list[Array], request: Request) -> Array:
    with multiplier_for(request, *operands) as multiplier:
        a, *others = map(multiplier.view, operands)
        b = others[0] if others else a.transposed()
        if a.is_float != b.is_float:
            raise TypeError("one operand holds integers and the other float64; convert one")
        if a.is_float:
            return multiplier.multiply(a, b, "float64")
        if request.has_int64_residues:
            return multiplier.multiply(a, b, "int64")
        limbs = multiplier.multiply_to_limbs(a, b)
    if multiplier.place != HOST:
        return limbs
    return _integers.to_array(HOST.view(limbs).entries(), *limbs.shape[1:])
