"""The time of day, the weather and the difficulty."""

from dataclasses import dataclass

DIFFICULTIES = ("peaceful", "easy", "normal", "hard")


@dataclass
class Sky:
    clock_offset: int = 0
    """The daylight clock, less the game time."""
    raining: bool = False
    thundering: bool = False
    difficulty: str = "easy"
