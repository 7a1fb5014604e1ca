"""The six directions, numbered as the game numbers them. `direction ^ 1` is the opposite."""

from mcmason.volume import Position

DOWN, UP, NORTH, SOUTH, WEST, EAST = ALL = range(6)
NAMES = ("down", "up", "north", "south", "west", "east")
BY_NAME = {name: direction for direction, name in enumerate(NAMES)}
STEPS = ((0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0))
AXES = (1, 1, 2, 2, 0, 0)
"""Each direction's index into x, y, z."""
HORIZONTAL = (NORTH, EAST, SOUTH, WEST)
CLOCKWISE = {NORTH: EAST, EAST: SOUTH, SOUTH: WEST, WEST: NORTH}


def beside(position: Position, direction: int, distance: int = 1) -> Position:
    (x, y, z), (dx, dy, dz) = position, STEPS[direction]
    return (x + dx * distance, y + dy * distance, z + dz * distance)
