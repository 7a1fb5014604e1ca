"""SNBT as the game parsed it before 1.21.5: two escapes, one type to a list, and odd numbers are strings."""

import re
from collections.abc import Iterator

from mcmason.sandbox.nbt.tags import BITS, Array, Byte, Float, Long, Short, Tag
from mcmason.sandbox.reader import CommandError, Reader

_INTEGER = re.compile(r"([-+]?(?:0|[1-9][0-9]*))([bsl]?)", re.IGNORECASE)
_DECIMAL = re.compile(r"([-+]?(?:[0-9]+\.?|[0-9]*\.[0-9]+)(?:e[-+]?[0-9]+)?)([fd]?)", re.IGNORECASE)
_ARRAY_PREFIX = re.compile(r"[^\"'];")
_INTEGERS: dict[str, type] = {"b": Byte, "s": Short, "": int, "l": Long}
_ARRAYS: dict[str, type] = {"B": Byte, "I": int, "L": Long}
_TYPE_NAMES = {
    Byte: "Byte",
    Short: "Short",
    int: "Int",
    Long: "Long",
    Float: "Float",
    float: "Double",
    str: "String",
    list: "List",
    dict: "Compound",
}


def type_name(tag: Tag) -> str:
    if isinstance(tag, Array):
        return f"TAG_{_TYPE_NAMES[tag.element]}_Array"
    return f"TAG_{_TYPE_NAMES[type(tag)]}"


def read_old_value(reader: Reader) -> Tag:
    reader.skip_spaces()
    if reader.skip("{"):
        return dict(_entry(reader) for _ in _elements(reader, "}"))
    if reader.skip("["):
        prefix = reader.take(_ARRAY_PREFIX)
        return _array(reader, prefix[0]) if prefix else _list(reader)
    if reader.peek() in ('"', "'"):
        return reader.string()
    if word := reader.string():
        return _typed(word)
    raise CommandError("Expected value", reader.at)


def _elements(reader: Reader, closer: str) -> Iterator[int]:
    """Yields where each element starts."""
    reader.skip_spaces()
    while reader.peek() != closer:
        yield reader.at
        reader.skip_spaces()
        if not reader.skip(","):
            break
        reader.skip_spaces()
    reader.expect(closer)


def _entry(reader: Reader) -> tuple[str, Tag]:
    start, key = reader.at, reader.string()
    if not key:
        raise CommandError("Expected key", start)
    reader.skip_spaces()
    reader.expect(":")
    return key, read_old_value(reader)


def _list(reader: Reader) -> list[Tag]:
    values: list[Tag] = []
    for start in _elements(reader, "]"):
        values.append(read_old_value(reader))
        if (given := type_name(values[-1])) != (held := type_name(values[0])):
            raise CommandError(f"Can't insert {given} into list of {held}", start)
    return values


def _array(reader: Reader, letter: str) -> Array:
    element = _ARRAYS.get(letter)
    if element is None:
        raise CommandError(f"Invalid array type '{letter}'", reader.at - 2)
    values = []
    for start in _elements(reader, "]"):
        values.append(read_old_value(reader))
        if type(values[-1]) is not element:
            held = type_name(Array(element, b""))
            raise CommandError(f"Can't insert {type_name(values[-1])} into {held}", start)
    return Array.of(element, values)


def _typed(word: str) -> Tag:
    if found := _INTEGER.fullmatch(word):
        kind, value = _INTEGERS[found[2].lower()], int(found[1])
        half = 1 << BITS[kind] - 1
        return kind(value) if -half <= value < half else word
    if (found := _DECIMAL.fullmatch(word)) and (found[2] or "." in word):
        return (Float if found[2].lower() == "f" else float)(float(found[1]))
    return Byte(word.lower() == "true") if word.lower() in ("true", "false") else word
