"""Small readers to build records from. Each gives the value as the game would save it, or None to omit it."""

import re
from collections.abc import Callable, Mapping

from mcmason.sandbox.nbt.tags import Array, Byte, Compound, Tag, narrowed
from mcmason.sandbox.reader import namespaced

Field = Callable[[Tag], Tag]
"""Its argument is None for a missing key."""

COLORS = (
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray"),
    *("light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black"),
)
_IDENTIFIER = re.compile(r"(?:[a-z0-9_.-]*:)?[a-z0-9_/.-]*")


def number(kind: type, default: float | None = None) -> Field:
    fallback = None if default is None else kind(default)
    return lambda tag: narrowed(kind, tag) if isinstance(tag, int | float) else fallback


def flag(default: bool | None = None) -> Field:
    fallback = None if default is None else Byte(default)
    return lambda tag: Byte(tag != 0) if isinstance(tag, int | float) else fallback


def string(default: str | None = None) -> Field:
    return lambda tag: tag if isinstance(tag, str) else default


def one_of(choices: tuple[str, ...], default: str | None = None) -> Field:
    return lambda tag: tag if tag in choices else default


def identifier(tag: Tag) -> str | None:
    return namespaced(tag) if isinstance(tag, str) and _IDENTIFIER.fullmatch(tag) else None


def compound(tag: Tag) -> Compound | None:
    return tag if isinstance(tag, dict) else None


def ints(length: int | None = None) -> Field:
    def read(tag: Tag) -> Array | None:
        values = tag.tags() if isinstance(tag, Array) else tag
        if not isinstance(values, list) or not all(isinstance(each, int) for each in values):
            return None
        return Array.of(int, values) if length in (None, len(values)) else None

    return read


def list_of(element: Field) -> Field:
    """Elements that cannot be read are left out."""
    return lambda tag: [x for x in map(element, tag) if x is not None] if isinstance(tag, list) else None


def with_default(field: Field, default: Tag) -> Field:
    return lambda tag: default if (value := field(tag)) is None else value


def unless_empty(field: Field) -> Field:
    """Zero counts as empty."""
    return lambda tag: field(tag) or None


def read_record(fields: Mapping[str, Field], tag: Compound) -> Compound:
    """Keys that are not in `fields` are dropped."""
    return {key: value for key, field in fields.items() if (value := field(tag.get(key))) is not None}


def record(*required: str, **fields: Field) -> Field:
    def read(tag: Tag) -> Compound | None:
        result = read_record(fields, tag) if isinstance(tag, dict) else None
        return result if result is not None and all(key in result for key in required) else None

    return read
