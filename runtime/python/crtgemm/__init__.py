"""Exact integer and accurate floating-point matrix products on INT8 tensor cores.

>>> import crtgemm
>>> crtgemm.matmul([[2**100, 1]], [[3], [-1]]) == [[3 * 2**100 - 1]]
True
"""

from . import _core, exact, fp64, fp128
from ._contexts import configure
from ._matmul import gram, matmul
from ._request import Accuracy

__all__ = ["Accuracy", "configure", "exact", "fp64", "fp128", "gram", "matmul"]
__version__: str = _core.version
