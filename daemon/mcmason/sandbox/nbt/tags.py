"""Tags are plain values: dict, list, str, int (Int), float (Double) and the classes here.

A list may mix types, as it may in the game from 1.21.5.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Tag = Any
Compound = dict[str, Tag]


class Byte(int):
    __slots__ = ()


class Short(int):
    __slots__ = ()


class Long(int):
    __slots__ = ()


class Float(float):
    __slots__ = ()

    def __new__(cls, value: float) -> "Float":
        with np.errstate(over="ignore"):
            return super().__new__(cls, np.float32(value))


BITS: dict[type, int] = {Byte: 8, Short: 16, int: 32, Long: 64}


@dataclass(frozen=True, slots=True)
class Array:
    """A byte, int or long array, kept as the big-endian bytes it is stored as."""

    element: type
    raw: bytes

    @classmethod
    def of(cls, element: type, values: ArrayLike) -> "Array":
        return cls(element, np.asarray(values).astype(f">i{BITS[element] // 8}").tobytes())

    @property
    def numbers(self) -> NDArray[Any]:
        return np.frombuffer(self.raw, f">i{BITS[self.element] // 8}")

    def tags(self) -> list[Tag]:
        return [self.element(each) for each in self.numbers.tolist()]


def narrowed(kind: type, number: float) -> Tag:
    """`number` cast as Java would, wrapping around."""
    if kind not in BITS:
        return kind(number)
    half = 1 << (BITS[kind] - 1)
    return kind((int(number // 1) + half) % (2 * half) - half)


def child(parent: Tag, key: str, kind: type) -> Tag:
    """`parent[key]` if it is a `kind`, otherwise an empty one: how the game reads a wrong-typed key."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()


def compounds(parent: Tag, key: str) -> list[Compound]:
    return [each for each in child(parent, key, list) if isinstance(each, dict)]


def copied(tag: Tag) -> Tag:
    if isinstance(tag, dict):
        return {key: copied(value) for key, value in tag.items()}
    return [copied(each) for each in tag] if isinstance(tag, list) else tag


def same(a: Tag, b: Tag) -> bool:
    """Equality that tells 1b from 1."""
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(same(value, b[key]) for key, value in a.items())
    if isinstance(a, list):
        return len(a) == len(b) and all(map(same, a, b))
    return bool(a == b)


def matches(pattern: Tag, tag: Tag) -> bool:
    """The game's subset test. Lists match in any order, but an empty one matches only an empty one."""
    if type(pattern) is not type(tag):
        return False
    if isinstance(pattern, dict):
        return all(matches(value, tag.get(key)) for key, value in pattern.items())
    if isinstance(pattern, list) and pattern:
        return len(pattern) <= len(tag) and all(any(matches(p, each) for each in tag) for p in pattern)
    return bool(pattern == tag)


def merge(target: Compound, source: Compound) -> bool:
    """Merge compounds recursively and replace all else, lists included. Returns whether anything changed."""
    changed = False
    for key, value in source.items():
        if isinstance(value, dict) and isinstance(target.get(key), dict):
            changed |= merge(target[key], value)
        elif not same(value, target.get(key)):
            target[key] = copied(value)
            changed = True
    return changed
