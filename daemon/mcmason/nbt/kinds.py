"""The type numbers of tags, and the limits on a document."""

END, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, BYTE_ARRAY = range(8)
STRING, LIST, COMPOUND, INT_ARRAY, LONG_ARRAY = range(8, 13)

NUMBER_FORMATS = {BYTE: "b", SHORT: "h", INT: "i", LONG: "q", FLOAT: "f", DOUBLE: "d"}
ARRAY_TYPES = {BYTE_ARRAY: ">i1", INT_ARRAY: ">i4", LONG_ARRAY: ">i8"}
SMALLEST_PAYLOAD = (0, 1, 2, 4, 8, 4, 8, 4, 2, 5, 1, 4, 4)
"""Bytes, by type. It is the exact size of a number, and bounds how many items a list can really hold."""

MOST_DEPTH = 512
"""The game's own limit on nested lists and compounds."""
MOST_TAGS = 16_000_000
"""How many tags of one document may become Python objects. An array counts as one."""
