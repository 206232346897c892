"""Exact neighbours under weights that change from one query to the next."""

import numpy as np

import quadrat

grid = np.array([(x, y) for y in range(100) for x in range(100)], np.float32)  # id = 100 y + x
index = quadrat.VectorIndex(grid)

for weights in ([1, 9], [9, 1]):
    dist2, ids = index.search([20, 50], k=3, weights=weights)
    print(*ids)
