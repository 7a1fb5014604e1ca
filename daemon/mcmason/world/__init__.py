"""A world's files, read only."""

from mcmason.world.folder import WorldFolder
from mcmason.world.reader import BuiltinReader, WorldReader

__all__ = ["BuiltinReader", "WorldFolder", "WorldReader"]
