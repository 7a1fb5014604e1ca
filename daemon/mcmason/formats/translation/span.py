"""The two versions between which data is translated, and the versions at which formats changed."""

from typing import Any, NamedTuple, TypeVar

from mcmason.blocks.items import Kind, name_at

_Tag = TypeVar("_Tag")

FLATTENING = 1451
NAMES_ARE_JSON = 1458
COMPONENTS = 3818
TEXT_IS_NBT = 4290

# Runs of releases with no change to the data of blocks, items or entities between them.
_UNCHANGED = (
    *((2225, 2230), (2578, 2586), (2724, 2730), (2860, 2865), (3463, 3465)),
    *((3698, 3700), (3837, 3839), (3953, 3955), (4435, 4440)),
)


class UnsureError(Exception):
    """A value that cannot be translated soundly. The argument says what it is, if its key does not."""


class Span(NamedTuple):
    source: int
    target: int

    def crosses(self, *changes: int) -> bool:
        return any(min(self) < change <= max(self) for change in changes)

    @property
    def changes_nothing(self) -> bool:
        is_patch = any(first <= self.source <= self.target <= last for first, last in _UNCHANGED)
        return is_patch or self.source == self.target

    def name(self, kind: Kind, stored: Any) -> str:
        """The namespaced name of an item or enchantment in the target."""
        name = expect(stored, str).removeprefix("minecraft:")
        if ":" in name:
            return name
        if found := name_at(kind, name, *self):
            return f"minecraft:{found}"
        raise UnsureError(name[:60])


def expect(tag: Any, kind: type[_Tag]) -> _Tag:
    if not isinstance(tag, kind):
        raise UnsureError
    return tag


def compounds(tag: Any) -> list[dict[str, Any]]:
    return [expect(each, dict) for each in expect(tag, list)]


def whole_number(tag: Any, lowest: int, highest: int) -> int:
    if not lowest <= expect(tag, int) <= highest:
        raise UnsureError
    return int(tag)


def is_empty(tag: Any) -> bool:
    return isinstance(tag, str | list | dict) and not len(tag)
