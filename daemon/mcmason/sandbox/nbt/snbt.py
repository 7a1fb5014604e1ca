"""SNBT as the game parses it from 1.21.5."""

import math
import re
import unicodedata
import uuid
from collections.abc import Iterator

from mcmason.sandbox.nbt.binary import joined_surrogates
from mcmason.sandbox.nbt.old_snbt import read_old_value
from mcmason.sandbox.nbt.tags import BITS, Array, Byte, Compound, Float, Long, Short, Tag, narrowed
from mcmason.sandbox.reader import CommandError, Reader
from mcmason.sandbox.versions import NEW_SNBT

_BARE = re.compile(r"[A-Za-z0-9_.+-]*")
_DIGITS = r"[0-9](?:[0-9_]*[0-9])?"
_INTEGER = re.compile(
    rf"([+-]?)(0x[0-9a-f](?:[0-9a-f_]*[0-9a-f])?|0b[01](?:[01_]*[01])?|{_DIGITS})(?:([su]?)([bsil]))?",
    re.IGNORECASE,
)
_DECIMAL = re.compile(
    rf"([+-]?(?:{_DIGITS}\.?(?:{_DIGITS})?|\.{_DIGITS})(?:e[+-]?{_DIGITS})?)([fd]?)", re.IGNORECASE
)
_ARRAY_PREFIX = re.compile(r"\s*[BIL]\s*;")
_PLAIN = {'"': re.compile(r'[^"\\]*'), "'": re.compile(r"[^'\\]*")}
_CODE_POINT = re.compile(r"x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[-a-zA-Z0-9 ]+\}")
_ESCAPES = dict(zip("bstnfr\\'\"", "\b \t\n\f\r\\'\"", strict=True))
_SUFFIXES: dict[str, type] = {"b": Byte, "s": Short, "i": int, "l": Long}


def read_compound(reader: Reader) -> Compound:
    value = read_value(reader)
    if not isinstance(value, dict):
        raise CommandError("Expected compound tag", reader.at)
    return value


def read_value(reader: Reader, plain_integer: type = int) -> Tag:
    if reader.data_version < NEW_SNBT:
        return read_old_value(reader)
    reader.skip_spaces()
    if reader.skip("{"):
        return dict(_entry(reader) for _ in _elements(reader, "}"))
    if reader.skip("["):
        if prefix := reader.take(_ARRAY_PREFIX):
            return _array(reader, _SUFFIXES[prefix.strip()[0].lower()])
        return [read_value(reader) for _ in _elements(reader, "]")]
    if reader.peek() in _PLAIN:
        return _quoted(reader)
    start, word = reader.at, reader.take(_BARE)
    if not word:
        raise CommandError("Expected a valid unquoted string", start)
    if word[0] in "0123456789.+-":
        return _number(word, plain_integer, start)
    if reader.skip("("):
        return _operation(word, [read_value(reader) for _ in _elements(reader, ")")], reader.at)
    return Byte(word.lower() == "true") if word.lower() in ("true", "false") else word


def _elements(reader: Reader, closer: str) -> Iterator[None]:
    """Yields at the start of each element. A comma may follow the last."""
    reader.skip_spaces()
    while not reader.skip(closer):
        yield
        reader.skip_spaces()
        if not reader.skip(",") and reader.peek() != closer:
            raise CommandError("Expected literal ,", reader.at)
        reader.skip_spaces()


def _entry(reader: Reader) -> tuple[str, Tag]:
    quoted = reader.peek() in _PLAIN
    key = _quoted(reader) if quoted else reader.take(_BARE)
    if not key:
        raise CommandError("Key cannot be empty" if quoted else 'Expected literal "', reader.at)
    reader.skip_spaces()
    if not reader.skip(":"):
        raise CommandError("Expected literal :", reader.at)
    return key, read_value(reader)


def _array(reader: Reader, element: type) -> Array:
    values = [read_value(reader, element) for _ in _elements(reader, "]")]
    if any(BITS.get(type(each), 128) > BITS[element] for each in values):
        raise CommandError("Invalid array element type", reader.at)
    return Array.of(element, values)


def _quoted(reader: Reader) -> str:
    quote = reader.peek()
    reader.at += 1
    parts = [reader.take(_PLAIN[quote])]
    while not reader.skip(quote):
        if not reader.skip("\\"):
            raise CommandError("Invalid string contents", reader.at)
        parts += (_escape(reader), reader.take(_PLAIN[quote]))
    return parts[0] if len(parts) == 1 else joined_surrogates("".join(parts))


def _escape(reader: Reader) -> str:
    if reader.peek() in _ESCAPES:
        reader.at += 1
        return _ESCAPES[reader.text[reader.at - 1]]
    code = reader.take(_CODE_POINT)
    try:
        return unicodedata.lookup(code[2:-1]) if code.startswith("N") else chr(int(code[1:], 16))
    except (KeyError, ValueError, OverflowError):
        raise CommandError("Invalid string contents", reader.at) from None


def _number(word: str, plain_integer: type, start: int) -> Tag:
    if found := _INTEGER.fullmatch(word):
        sign, digits, signedness, suffix = (each.lower() for each in found.groups(""))
        base = {"0x": 16, "0b": 2}.get(digits[:2], 10)
        if base == 10 and digits[0] == "0" and len(digits) > 1:
            raise CommandError("Decimal numbers can't start with 0", start)
        kind = _SUFFIXES.get(suffix, plain_integer)
        value = int(sign + digits.replace("_", ""), base)
        unsigned = signedness == "u" or (base != 10 and not signedness)
        lowest = 0 if unsigned else -(1 << BITS[kind] - 1)
        if not lowest <= value < lowest + (1 << BITS[kind]):
            raise CommandError(f'Failed to parse number: Value out of range. Value:"{value}"', start)
        return narrowed(kind, value)
    if found := _DECIMAL.fullmatch(word):
        number = (Float if found[2].lower() == "f" else float)(float(found[1].replace("_", "")))
        if math.isinf(number):
            raise CommandError("Non-finite numbers are not allowed", start)
        return number
    raise CommandError("Unquoted strings can't start with digits 0-9, + or -", start)


def _operation(name: str, arguments: list[Tag], cursor: int) -> Tag:
    match name, arguments:
        case "bool", [int() | float() as number]:
            return Byte(number != 0)
        case "uuid", [str() as text]:
            try:
                return Array(int, uuid.UUID(text).bytes)
            except ValueError:
                raise CommandError("Expected a string representing a valid UUID", cursor) from None
    raise CommandError(f"No such operation: {name}/{len(arguments)}", cursor)
