"""Binary NBT, with Java's modified UTF-8 and wrapped mixed lists."""

import gzip
import struct
import zlib
from functools import lru_cache
from pathlib import Path

from mcmason.sandbox.nbt.tags import BITS, Array, Byte, Compound, Float, Long, Short, Tag

STRING, LIST, COMPOUND = 8, 9, 10
_NUMBERS: dict[int, tuple[type, struct.Struct]] = {
    1: (Byte, struct.Struct(">b")),
    2: (Short, struct.Struct(">h")),
    3: (int, struct.Struct(">i")),
    4: (Long, struct.Struct(">q")),
    5: (Float, struct.Struct(">f")),
    6: (float, struct.Struct(">d")),
}
_ARRAYS: dict[int, type] = {7: Byte, 11: int, 12: Long}
_ARRAY_CODES = {element: code for code, element in _ARRAYS.items()}
_CODES = {kind: code for code, (kind, _) in _NUMBERS.items()} | {str: STRING, list: LIST, dict: COMPOUND}
_INT = _NUMBERS[3][1]

MALFORMED = (ValueError, LookupError, EOFError, OSError, RecursionError, struct.error, zlib.error)
"""What reading a damaged file can raise."""


def joined_surrogates(text: str) -> str:
    return text.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")


def java_chars(text: str) -> tuple[int, ...]:
    raw = text.encode("utf-16-be", "surrogatepass")
    return struct.unpack(f">{len(raw) // 2}H", raw)


class Decoder:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def root(self) -> Compound:
        if self.code() != COMPOUND:
            raise ValueError("the root tag is not a compound")
        self.string()
        return self.compound()

    def code(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def length(self) -> int:
        count: int = _INT.unpack_from(self.data, self.at)[0]
        self.at += 4
        if not 0 <= count <= len(self.data):
            raise ValueError("impossible length")
        return count

    def string(self) -> str:
        data, start = self.data, self.at + 2
        self.at = start + (data[start - 2] << 8 | data[start - 1])
        raw = data[start : self.at]
        if raw.isascii():
            return raw.decode()
        if max(raw) >= 0xF0:
            raise ValueError("a string is plain UTF-8, not Java's modified UTF-8")
        return joined_surrogates(raw.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass"))

    def compound(self) -> Compound:
        result = {}
        while code := self.code():
            name = self.string()
            result[name] = self.field(name, code)
        return result

    def field(self, name: str, code: int) -> Tag:
        """A compound's entry. A subclass can read a bulky one its own way."""
        return self.payload(code)

    def payload(self, code: int) -> Tag:
        if code in _NUMBERS:
            kind, layout = _NUMBERS[code]
            self.at += layout.size
            return kind(layout.unpack_from(self.data, self.at - layout.size)[0])
        if code == STRING:
            return self.string()
        if code == COMPOUND:
            return self.compound()
        if code == LIST:
            inner = self.code()
            items = [self.payload(inner) for _ in range(self.length())]
            return [each[""] if _is_wrapper(each) else each for each in items] if inner == COMPOUND else items
        size = BITS[_ARRAYS[code]] // 8 * self.length()
        self.at += size
        return Array(_ARRAYS[code], self.data[self.at - size : self.at])


def _is_wrapper(tag: Compound) -> bool:
    return len(tag) == 1 and "" in tag


def _code(tag: Tag) -> int:
    return _CODES.get(type(tag)) or _ARRAY_CODES[tag.element]


def as_stored(items: list[Tag]) -> list[Tag]:
    """A list as a file holds it: if types are mixed, each non-compound is wrapped as `{"": value}`."""
    codes = set(map(_code, items))
    if len(codes) <= 1 and COMPOUND not in codes:
        return items
    return [each if isinstance(each, dict) and not _is_wrapper(each) else {"": each} for each in items]


@lru_cache(maxsize=4096)
def _string(text: str) -> bytes:
    units = text if text.isascii() else "".join(map(chr, java_chars(text)))
    raw = units.encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")
    # The game saves a string that is too long for the format as an empty one.
    return len(raw).to_bytes(2) + raw if len(raw) <= 0xFFFF else b"\0\0"


def _write(out: bytearray, code: int, tag: Tag) -> None:
    if code == COMPOUND:
        for key, value in tag.items():
            inner = _code(value)
            out.append(inner)
            out += _string(key)
            _write(out, inner, value)
        out.append(0)
    elif code == STRING:
        out += _string(tag)
    elif code in _NUMBERS:
        out += _NUMBERS[code][1].pack(tag)
    elif code == LIST:
        items = as_stored(tag)
        inner = _code(items[0]) if items else 0
        out.append(inner)
        out += _INT.pack(len(items))
        for each in items:
            _write(out, inner, each)
    else:
        out += _INT.pack(len(tag.numbers)) + tag.raw


def encode(root: Compound) -> bytes:
    out = bytearray(b"\x0a\0\0")
    _write(out, COMPOUND, root)
    return bytes(out)


def read_file(path: Path) -> Compound:
    """A gzipped NBT file, or nothing if there is no such file."""
    return Decoder(gzip.decompress(path.read_bytes())).root() if path.is_file() else {}


def write_file(path: Path, root: Compound) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}_new")
    draft.write_bytes(gzip.compress(encode(root), compresslevel=1))
    draft.replace(path)
