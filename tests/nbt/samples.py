"""Tags and damaged bytes for the tests of every parser."""

import random

from hypothesis import strategies as st
from nbtlib import (
    Byte,
    ByteArray,
    Compound,
    Double,
    Float,
    Int,
    IntArray,
    List,
    Long,
    LongArray,
    Short,
    String,
)


def _signed(bits):
    return st.integers(-(1 << bits - 1), (1 << bits - 1) - 1)


_LEAVES = (
    _signed(8).map(Byte),
    _signed(16).map(Short),
    _signed(32).map(Int),
    _signed(64).map(Long),
    st.floats(width=32, allow_nan=False).map(Float),
    st.floats(allow_nan=False).map(Double),
    st.text(max_size=8).map(String),
    st.lists(_signed(8), max_size=4).map(ByteArray),
    st.lists(_signed(32), max_size=4).map(IntArray),
    st.lists(_signed(64), max_size=4).map(LongArray),
)


def _compounds(values):
    return st.dictionaries(st.text(max_size=4), values, max_size=4).map(Compound)


_flat_lists = st.one_of([st.lists(leaf, max_size=3).map(List) for leaf in _LEAVES])
compounds = _compounds(
    st.recursive(
        st.one_of(*_LEAVES, _flat_lists, st.lists(_flat_lists, max_size=2).map(List[List])),
        lambda inner: _compounds(inner) | st.lists(_compounds(inner), max_size=2).map(List[Compound]),
        max_leaves=8,
    )
)


def mutations(data, count):
    """The same damaged copies of `data` on every run."""
    chance = random.Random(1)
    extremes = (b"\0\0\0\0", b"\xff\xff\xff\xff", b"\x7f\xff\xff\xff", b"\x80\0\0\0")
    for _ in range(count):
        damaged = bytearray(data)
        for _ in range(chance.choice((1, 1, 2, 4))):
            at, other = chance.randrange(len(data)), chance.randrange(len(data))
            length, replacement = chance.choice(
                (
                    (1, chance.randbytes(1)),
                    (1, bytes([chance.randrange(13)])),
                    (1, bytes([data[at] ^ 1 << chance.randrange(8)])),
                    (4, chance.choice(extremes)),
                    (chance.randrange(20), b""),
                    (0, data[other : other + 20]),
                )
            )
            damaged[at : at + length] = replacement
        yield bytes(damaged)


def packed_longs(indices, bits, spanning):
    """Packed with Python's big integers, so that it shares nothing with the product's kernel."""
    run = len(indices) if spanning else 64 // bits
    longs = []
    for start in range(0, len(indices), run):
        part = indices[start : start + run]
        number = int("".join(f"{index:0{bits}b}" for index in reversed(part)), 2)
        stored = number.to_bytes(-(-len(part) * bits // 64) * 8, "little")
        longs += [
            int.from_bytes(stored[at : at + 8], "little", signed=True) for at in range(0, len(stored), 8)
        ]
    return LongArray(longs)


def state_tag(state, name_key="Name", properties_key="Properties"):
    name, _, listed = state.rstrip("]").partition("[")
    tag = Compound({name_key: String(name)})
    if listed:
        pairs = (pair.split("=") for pair in listed.split(","))
        tag[properties_key] = Compound({key: String(value) for key, value in pairs})
    return tag
