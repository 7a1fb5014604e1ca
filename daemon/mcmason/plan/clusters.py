"""The boxes that scattered cells gather in."""

from itertools import product

import numpy as np

from mcmason.volume import Box, Mask, Position, Volume, shifted

_GRID_BITS = 2
_AROUND = tuple(product((-1, 0, 1), repeat=3))


class Clusters:
    """Collects cells on a grid of 4-block cubes; cubes that touch form one cluster."""

    def __init__(self) -> None:
        self._cubes: dict[Position, tuple[Box, int]] = {}

    def add(self, volume: Volume, mask: Mask) -> None:
        """Add cells. Separate calls must not share a cube, which world-aligned tiles never do."""
        y, z, x = np.nonzero(mask)
        if not x.size:
            return
        cells = np.column_stack((x, y, z)) + volume.origin
        cubes = cells >> _GRID_BITS
        offsets = cubes - cubes.min(axis=0)
        keys = np.ravel_multi_index(tuple(offsets.T), offsets.max(axis=0) + 1)
        order = np.argsort(keys, kind="stable")
        _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        lows, highs = (edge.reduceat(cells[order], starts).tolist() for edge in (np.minimum, np.maximum))
        for cube, low, high, count in zip(cubes[order][starts].tolist(), lows, highs, counts, strict=True):
            self._cubes[tuple(cube)] = (Box(tuple(low), tuple(high)), int(count))

    def largest_first(self) -> list[tuple[Box, int]]:
        """Each cluster's box and its number of cells."""
        remaining = dict(self._cubes)
        clusters = []
        while remaining:
            cube, (box, count) = remaining.popitem()
            frontier = [cube]
            while frontier:
                cube = frontier.pop()
                for x, y, z in _AROUND:
                    neighbour = shifted(cube, (x, y, z))
                    if found := remaining.pop(neighbour, None):
                        box, count = box.joined(found[0]), count + found[1]
                        frontier.append(neighbour)
            clusters.append((box, count))
        return sorted(clusters, key=lambda cluster: (-cluster[1], cluster[0]))
