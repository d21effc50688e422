"""Counts the walks of 128 steps in a complete graph, far past what int64 holds."""

import numpy as np

import crtgemm

VERTICES, SQUARINGS = 50, 7

walks = 1 - np.eye(VERTICES, dtype=np.int8)
for _ in range(SQUARINGS):
    walks = crtgemm.matmul(walks, walks)

print("closed walks:", walks.trace())
assert walks.trace() == (VERTICES - 1) ** 2**SQUARINGS + VERTICES - 1
