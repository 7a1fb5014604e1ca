"""NBT paths, such as `Items[{Slot:0b}].components."minecraft:lore"[-1]`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mcmason.sandbox.nbt.snbt import read_compound
from mcmason.sandbox.nbt.tags import Array, Compound, Tag, copied, matches, same
from mcmason.sandbox.reader import CommandError, Reader

_NAME = re.compile(r"""[^ "'\[\].{}]*""")

_Slot = tuple[Any, Any]
"""A compound and a key in it, or a list and an index."""


@dataclass(frozen=True)
class _Step:
    end: int
    """Where the step ends in the path's text."""
    key: str | int | None
    """A name, an index, or None for every element."""
    pattern: Compound | None = None

    def slots(self, parent: Tag, make: Callable[[], Tag] | None) -> list[_Slot]:
        """What this step selects in `parent`. With `make`, what is missing is added first."""
        if make and self.pattern is not None:
            make = lambda: copied(self.pattern)  # noqa: E731
        if isinstance(self.key, str):
            if not isinstance(parent, dict):
                return []
            if make and self.key not in parent:
                parent[self.key] = make()
            return [(parent, self.key)] if self.key in parent and self._fits(parent[self.key]) else []
        if isinstance(parent, Array) and not make:
            parent = parent.tags()
        if not isinstance(parent, list):
            return []
        if self.key is not None:
            found = -len(parent) <= self.key < len(parent) and self._fits(parent[self.key])
            return [(parent, self.key % len(parent))] if found else []
        if make and not any(map(self._fits, parent)):
            parent.append(make())
        return [(parent, index) for index, each in enumerate(parent) if self._fits(each)]

    def _fits(self, tag: Tag) -> bool:
        return self.pattern is None or matches(self.pattern, tag)


@dataclass(frozen=True)
class NbtPath:
    text: str
    steps: tuple[_Step, ...]
    """The first step selects the root itself, from a list that holds only the root."""

    def get(self, root: Compound, make: Callable[[], Tag] | None = None) -> list[Tag]:
        return [parent[key] for parent, key in self._slots(root, make)]

    def count(self, root: Compound) -> int:
        return len(self._existing(root))

    def set(self, root: Compound, value: Tag) -> bool:
        missing = not self.count(root)
        slots = self._slots(root, lambda: copied(value)) if len(self.steps) > 1 else []
        stale = [(parent, key) for parent, key in slots if missing or not same(parent[key], value)]
        for parent, key in stale:
            parent[key] = copied(value)
        return bool(stale)

    def remove(self, root: Compound) -> bool:
        slots = self._existing(root) if len(self.steps) > 1 else []
        for parent, key in reversed(slots):
            del parent[key]
        return bool(slots)

    def _existing(self, root: Compound) -> list[_Slot]:
        try:
            return self._slots(root, None)
        except CommandError:
            return []

    def _slots(self, root: Compound, make: Callable[[], Tag] | None) -> list[_Slot]:
        slots: list[_Slot] = [([[root]], 0)]
        for step, following in zip(self.steps, (*self.steps[1:], None), strict=True):
            maker = make
            if make and following:
                maker = dict if isinstance(following.key, str) else list
            slots = [slot for parent, key in slots for slot in step.slots(parent[key], maker)]
            if not slots:
                raise CommandError(f"Found no elements matching {self.text[: step.end]}")
        return slots


def read_path(reader: Reader) -> NbtPath:
    start = reader.at
    pattern = read_compound(reader) if reader.peek() == "{" else None
    steps = [_Step(reader.at - start, 0, pattern)]
    while reader.peek() not in ("", " "):
        if reader.at > start and reader.peek() not in ("[", "{"):
            reader.expect(".")
        key, pattern = _element(reader) if reader.skip("[") else _named(reader)
        steps.append(_Step(reader.at - start, key, pattern))
    return NbtPath(reader.text[start : reader.at], tuple(steps))


def _element(reader: Reader) -> tuple[str | int | None, Compound | None]:
    pattern = read_compound(reader) if reader.peek() == "{" else None
    index = reader.integer() if pattern is None and reader.peek() != "]" else None
    reader.expect("]")
    return index, pattern


def _named(reader: Reader) -> tuple[str | int | None, Compound | None]:
    name = reader.string() if reader.peek() in ('"', "'") else reader.take(_NAME)
    if not name:
        raise CommandError("Invalid NBT path element", reader.at)
    return name, read_compound(reader) if reader.peek() == "{" else None
