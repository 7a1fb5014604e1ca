"""One side of a sign, from 1.20."""

from mcmason.sandbox.contents.fields import COLORS, Field, flag, one_of, record
from mcmason.sandbox.nbt.tags import Byte, Compound, Tag


def sign_side(text: Field, empty_line: str) -> Field:
    """One line that cannot be read leaves the whole side blank."""
    blank = {"messages": [empty_line] * 4, "color": "black", "has_glowing_text": Byte(0)}

    def lines(tag: Tag) -> list[Tag] | None:
        read = [text(each) for each in tag[:4]] if isinstance(tag, list) else []
        return read if len(read) == 4 and None not in read else None

    read_side = record(
        "messages",
        messages=lines,
        filtered_messages=lines,
        color=one_of(COLORS, "black"),
        has_glowing_text=flag(False),
    )

    def read(tag: Tag) -> Compound:
        side: Compound = read_side(tag) or blank
        if side.get("filtered_messages") == side["messages"]:
            del side["filtered_messages"]
        return side

    return read
