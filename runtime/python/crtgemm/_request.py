"""What a caller may ask of a product, beside its operands."""

import operator
from dataclasses import dataclass
from typing import Literal, SupportsIndex

from . import _core

Accuracy = Literal["bounded", "rounded"] | int
"""A promise for each entry, or the bits of a fixed window under each row's maximum."""

_MAX_WINDOW_BITS = 160


@dataclass(frozen=True)
class Request:
    mod: SupportsIndex | None = None
    accuracy: Accuracy = "bounded"
    time_phases: bool = False

    @property
    def has_int64_residues(self) -> bool:
        return self.mod is not None and operator.index(self.mod) <= 2**63

    def to_options(self, stream: int, max_memory: int) -> _core.Options:
        mod = None if self.mod is None else operator.index(self.mod)
        if mod is not None and mod < 2:
            raise ValueError("the modulus must be at least 2")
        if self.accuracy in ("bounded", "rounded"):
            accuracy, window_bits = _core.Accuracy[str(self.accuracy)], 0
        elif self.accuracy in range(1, _MAX_WINDOW_BITS + 1):
            accuracy, window_bits = _core.Accuracy.window, int(self.accuracy)
        else:
            raise ValueError(
                f"accuracy is {self.accuracy!r}, but must be 'bounded', 'rounded' "
                f"or a window of 1 to {_MAX_WINDOW_BITS} bits"
            )
        return _core.Options(mod, accuracy, window_bits, max_memory, stream, self.time_phases)
