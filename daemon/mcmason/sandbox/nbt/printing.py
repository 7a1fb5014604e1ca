"""Tags as `data get` prints them."""

import re
from functools import reduce

import numpy as np

from mcmason.sandbox.nbt.binary import java_chars
from mcmason.sandbox.nbt.tags import Array, Byte, Float, Long, Short, Tag
from mcmason.sandbox.versions import FOLDED_LISTS, NEW_SNBT

_MOST_SHOWN = 128
_SIMPLE_KEY = re.compile(r"[A-Za-z0-9._+-]+")
_SUFFIXES = {Byte: "b", Short: "s", int: "", Long: "L"}
_ARRAY_PREFIXES = {Byte: "B", int: "I", Long: "L"}
_ESCAPES = {code: f"\\x{code:02X}" for code in range(32)} | {
    ord(character): f"\\{letter}" for character, letter in zip("\b\t\n\f\r\\", "btnfr\\", strict=True)
}


def printed(tag: Tag, version: int) -> str:
    if isinstance(tag, dict):
        keys = sorted(tag, key=lambda key: _bucket(key, len(tag)))
        entries = (
            f"{k if _SIMPLE_KEY.fullmatch(k) else _quoted(k, version)}: {printed(tag[k], version)}"
            for k in keys
        )
        return "{" + ", ".join(entries) + "}"
    if isinstance(tag, list):
        return f"[{_folded(tag, version)}]"
    if isinstance(tag, Array):
        elements = _folded(tag.tags(), version).replace("b", "B")
        return f"[{_ARRAY_PREFIXES[tag.element]};{' ' if elements else ''}{elements}]"
    if isinstance(tag, str):
        return _quoted(tag, version)
    if isinstance(tag, float):
        return f"{np.float32(tag)!s}f" if isinstance(tag, Float) else f"{tag!r}d"
    return f"{int(tag)}{_SUFFIXES[type(tag)]}"


def _folded(items: list[Tag], version: int) -> str:
    """Long lists are cut, so a reply is no copy of the data."""
    shown = items[:_MOST_SHOWN] if version >= FOLDED_LISTS else items
    return ", ".join([*(printed(each, version) for each in shown), *["<...>"] * (len(items) > len(shown))])


def _quoted(text: str, version: int) -> str:
    quote = "'" if next((each for each in text if each in "'\""), "") == '"' else '"'
    escaped = text.translate(_ESCAPES) if version >= NEW_SNBT else text.replace("\\", "\\\\")
    return quote + escaped.replace(quote, f"\\{quote}") + quote


def _bucket(key: str, count: int) -> int:
    """Keys come in the order of a Java hash map, not in the order they were given."""
    code = reduce(lambda total, unit: (total * 31 + unit) & 0xFFFFFFFF, java_chars(key), 0)
    return (code ^ code >> 16) % max(16, 1 << ((count * 4 - 1) // 3).bit_length())
