"""One compiled pass over NBT bytes that checks their structure and finds the tags on given paths."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mcmason.compiled import kernel
from mcmason.nbt.errors import NbtError, TruncatedError, too_deep, too_many_tags
from mcmason.nbt.kinds import (
    BYTE_ARRAY,
    COMPOUND,
    DOUBLE,
    END,
    INT_ARRAY,
    LIST,
    LONG_ARRAY,
    MOST_DEPTH,
    SMALLEST_PAYLOAD,
    STRING,
)

ANY = "*"
"""In a path: every field of a compound, or every item of a list. Use it as a tag's only child."""

Matches = NDArray[np.int32]
"""One row for each tag found, in stored order, with the columns below."""
LABEL, KIND, NAME_START, START, STOP = range(5)

_FIRST_CHILD, _NEXT_SIBLING, _TEXT_START, _TEXT_LENGTH, _NODE_LABEL = range(5)
_TRUNCATED, _MALFORMED, _TOO_DEEP = -1, -2, -3
_USUAL_MATCHES = 2048


class Query:
    """Paths below a tag, each with a label from 0 up that marks its matches."""

    def __init__(self, labels: Mapping[tuple[str, ...], int]) -> None:
        nodes = [[-1, -1, 0, -1, -1]]
        numbers: dict[tuple[str, ...], int] = {(): 0}
        text = bytearray()
        for path, label in labels.items():
            for length, step in enumerate(path, 1):
                if path[:length] not in numbers:
                    parent = nodes[numbers[path[: length - 1]]]
                    name = step.encode()
                    nodes.append([-1, parent[_FIRST_CHILD], len(text), -1 if step == ANY else len(name), -1])
                    numbers[path[:length]] = parent[_FIRST_CHILD] = len(nodes) - 1
                    text += name
            nodes[numbers[path]][_NODE_LABEL] = label
        self._nodes = np.array(nodes, np.int64)
        self._text = np.array(text, np.uint8)

    def find(
        self, data: bytes, kind: int, start: int, most_matches: int, most_depth: int = MOST_DEPTH
    ) -> Matches:
        """Raises NbtError unless a whole tag is at `start`, so every match lies inside `data`."""
        raw = np.frombuffer(data, np.uint8)[: 2**31 - 1]
        matches = np.empty((_USUAL_MATCHES, 5), np.int32)
        count = _scan(raw, kind, start, self._nodes, self._text, most_depth, matches)
        if count == _TRUNCATED:
            raise TruncatedError
        if count == _MALFORMED:
            raise NbtError("it holds a tag of an unknown type or a negative length")
        if count == _TOO_DEEP:
            raise too_deep(most_depth)
        if count > most_matches:
            raise too_many_tags(most_matches)
        if count > len(matches):
            matches = np.empty((count, 5), np.int32)
            _scan(raw, kind, start, self._nodes, self._text, most_depth, matches)
        return matches[:count]


@kernel
def _scan(  # noqa: C901 - a kernel cannot be split into other kernels
    data: NDArray[np.uint8],
    kind: int,
    at: int,
    nodes: NDArray[np.int64],
    text: NDArray[np.uint8],
    most_depth: int,
    matches: Matches,
) -> int:
    """The number of matches, of which those that fit are stored; or a negative failure code."""

    def unsigned_short(at: int) -> int:
        return np.int64(data[at]) << 8 | np.int64(data[at + 1])  # type: ignore[return-value]

    def child_named(parent: int, start: int, length: int) -> int:
        child: int = nodes[parent, _FIRST_CHILD] if parent >= 0 else -1
        while child >= 0 and nodes[child, _TEXT_LENGTH] >= 0:
            if nodes[child, _TEXT_LENGTH] == length:
                same = 0
                while same < length and data[start + same] == text[nodes[child, _TEXT_START] + same]:
                    same += 1
                if same == length:
                    break
            child = nodes[child, _NEXT_SIBLING]
        return child

    size = len(data)
    # For each open list or compound: its item type (-1 in a compound), items left, node and match.
    stack = np.empty((most_depth, 4), np.int64)
    depth = count = node = 0
    name_start = at
    while True:
        if kind <= END or kind > LONG_ARRAY:
            return _MALFORMED
        if at + SMALLEST_PAYLOAD[kind] > size:
            return _TRUNCATED
        match = -1
        if node >= 0 and nodes[node, _NODE_LABEL] >= 0:
            if count < len(matches):
                match = count
                matches[match, LABEL], matches[match, KIND] = nodes[node, _NODE_LABEL], kind
                matches[match, NAME_START], matches[match, START] = name_start, at
            count += 1

        if kind in (LIST, COMPOUND):
            if depth == most_depth:
                return _TOO_DEEP
            item_kind, items = -1, 0
            if kind == LIST:
                item_kind, items = data[at], unsigned_short(at + 1) << 16 | unsigned_short(at + 3)
                at += 5
                if item_kind > LONG_ARRAY or items >= 2**31:
                    return _MALFORMED
                if at + items * SMALLEST_PAYLOAD[item_kind] > size:
                    return _TRUNCATED
                node = child_named(node, 0, -1)
                if node < 0 and END < item_kind <= DOUBLE:
                    at, items = at + items * SMALLEST_PAYLOAD[item_kind], 0
            stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = item_kind, items, node, match
            depth += 1
        else:
            if kind == STRING:
                at += unsigned_short(at)
            elif kind > DOUBLE:
                items = unsigned_short(at) << 16 | unsigned_short(at + 2)
                if items >= 2**31:
                    return _MALFORMED
                at += items * (1 if kind == BYTE_ARRAY else 4 if kind == INT_ARRAY else 8)
            at += SMALLEST_PAYLOAD[kind]
            if at > size:
                return _TRUNCATED
            if match >= 0:
                matches[match, STOP] = at

        # Close what has ended, up to the next item or field.
        while True:
            if depth == 0:
                return count
            top = depth - 1
            if stack[top, 1] > 0:
                stack[top, 1] -= 1
                kind, node, name_start = stack[top, 0], stack[top, 2], at
                break
            if stack[top, 0] < 0:
                if at >= size:
                    return _TRUNCATED
                kind = data[at]
                at += 1
                if kind != END:
                    if at + 2 > size or at + 2 + unsigned_short(at) > size:
                        return _TRUNCATED
                    name_start = at + 2
                    at = name_start + unsigned_short(at)
                    node = child_named(stack[top, 2], name_start, at - name_start)
                    break
            if stack[top, 3] >= 0:
                matches[stack[top, 3], STOP] = at
            depth = top
