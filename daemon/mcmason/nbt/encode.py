"""nbtlib tags to bytes, with strings as the game writes them."""

import struct
from functools import lru_cache
from typing import Any

import numpy as np
from nbtlib import Compound

from mcmason.nbt import kinds
from mcmason.nbt.errors import NbtError, too_deep
from mcmason.nbt.kinds import COMPOUND, LIST, MOST_DEPTH, STRING
from mcmason.nbt.text import encode_text

_NUMBERS = {kind: struct.Struct(f">{code}").pack for kind, code in kinds.NUMBER_FORMATS.items()}


def dumps(root: Compound, name: str = "") -> bytes:
    """Uncompressed, big-endian NBT. Raises NbtError for what the format cannot hold."""
    return field_header(COMPOUND, name) + payload(root)


@lru_cache(maxsize=4096)
def field_header(kind: int, name: str) -> bytes:
    """What precedes a payload inside a compound."""
    return bytes([kind]) + encode_text(name)


def list_header(item_kind: int, count: int) -> bytes:
    return struct.pack(">bi", item_kind, count)


def payload(tag: Any) -> bytes:
    """A tag without its type and name, for callers that lay out bulk data themselves."""
    out = bytearray()
    try:
        _write(tag, out, 1)
    except OverflowError:
        raise NbtError("one of its numbers is too large for its type") from None
    return bytes(out)


def _write(tag: Any, out: bytearray, depth: int) -> None:
    kind = tag.tag_id
    if pack := _NUMBERS.get(kind):
        out += pack(tag)
    elif kind == STRING:
        out += encode_text(tag)
    elif kind not in (COMPOUND, LIST):
        out += len(tag).to_bytes(4)
        out += np.asarray(tag, kinds.ARRAY_TYPES[kind]).tobytes()
    elif depth > MOST_DEPTH:
        raise too_deep(MOST_DEPTH)
    elif kind == LIST:
        out += list_header(tag.subtype.tag_id, len(tag))
        for item in tag:
            _write(item, out, depth + 1)
    else:
        for name, field in tag.items():
            out += field_header(field.tag_id, name)
            _write(field, out, depth + 1)
        out.append(kinds.END)
