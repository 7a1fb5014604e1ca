"""The sandbox's tags as nbtlib's, for callers that inspect the world."""

from typing import Any

import nbtlib

from mcmason.sandbox.nbt.binary import as_stored
from mcmason.sandbox.nbt.tags import Array, Byte, Float, Long, Short, Tag

_SCALARS = {
    Byte: nbtlib.Byte,
    Short: nbtlib.Short,
    int: nbtlib.Int,
    Long: nbtlib.Long,
    Float: nbtlib.Float,
    float: nbtlib.Double,
    str: nbtlib.String,
}
_ARRAYS = {Byte: nbtlib.ByteArray, int: nbtlib.IntArray, Long: nbtlib.LongArray}


def to_nbtlib(tag: Tag) -> Any:
    """Mixed lists come out wrapped, as in a file, since nbtlib has no others."""
    if isinstance(tag, dict):
        return nbtlib.Compound({key: to_nbtlib(value) for key, value in tag.items()})
    if isinstance(tag, list):
        return nbtlib.List([to_nbtlib(each) for each in as_stored(tag)])
    if isinstance(tag, Array):
        return _ARRAYS[tag.element](tag.numbers.copy())
    return _SCALARS[type(tag)](tag)
