"""Reading a listing back into a volume."""

import re

import numpy as np
from numpy.typing import NDArray

from mcmason.errors import InputError
from mcmason.inspect.limits import check_cells
from mcmason.inspect.text.codes import RESERVED, unabridged
from mcmason.inspect.text.listing import LAYOUTS, layered
from mcmason.volume import MOST_STATES, UNSET, Box, Volume

_NUMBER = r"(-?\d{1,10})"
_POSITION = ",".join([_NUMBER] * 3)
_HEADING = re.compile(rf"(runs|grid) of {_POSITION} to {_POSITION}, version {_NUMBER}")
_ENTRY = re.compile(r"(\S+) = (\S+)")
_LAYER = re.compile(rf"([xyz])={_NUMBER}")
_ROW = re.compile(rf"([xyz])= *{_NUMBER}(?:\.\.{_NUMBER})?: *(.+)")
_RUN = re.compile(r"([^*]+)(?:\*(\d{1,10}))?")
_EXAMPLE = "A listing begins like this: runs of 0,64,0 to 9,70,9, version 4671"


def parse_listing(text: str) -> Volume:
    """The states in a listing, or in any of its pages joined by line breaks. Rows not given are unset."""
    reader: _Reader | None = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        try:
            if reader:
                reader.read(line)
            else:
                reader = _Reader(line)
        except InputError as error:
            raise InputError(f"Line {number}: {error.message}", error.hint) from None
    if reader is None:
        raise InputError("The listing is empty.", _EXAMPLE)
    return Volume(reader.box.low, tuple(reader.palette), reader.cells, reader.data_version)


class _Reader:
    def __init__(self, heading: str) -> None:
        match = _HEADING.fullmatch(heading)
        if not match:
            raise InputError("This is not the heading of a listing.", _EXAMPLE)
        x0, y0, z0, x1, y1, z1, self.data_version = map(int, match.groups()[1:])
        self.box = Box.between((x0, y0, z0), (x1, y1, z1))
        check_cells(self.box, "The listing", "List a smaller box.")
        self.cells = np.zeros(self.box.shape, np.uint16)
        self.palette = {UNSET: 0}
        self._heading, self._is_grid = heading, match[1] == "grid"
        self._states: dict[str, str] = {}
        self._layer: tuple[str, int] | None = None

    def read(self, line: str) -> None:
        if entry := _ENTRY.fullmatch(line):
            self._states[entry[1]] = unabridged(entry[2], self.data_version)
        elif layer := _LAYER.fullmatch(line):
            self._layer = (layer[1], self._offset(layer[1], layer[2]))
        elif row := _ROW.fullmatch(line):
            self._read_row(row[1], row[2], row[3] or row[2], row[4])
        elif line != self._heading:
            hint = "Lines look like `S = stone`, `y=64` or `z=3: S*4 . S`, under one heading."
            raise InputError(f"{line[:60]!r} is not part of this listing.", hint)

    def _read_row(self, across: str, first: str, last: str, text: str) -> None:
        if self._layer is None or LAYOUTS[self._layer[0]][0] != across:
            hint = "Rows of z follow a line such as y=64; rows of y follow one such as x=5 or z=5."
            raise InputError(f"This row of {across} is not in a layer.", hint)
        layer = layered(self.cells, self._layer[0])[self._layer[1]]
        low, high = sorted((self._offset(across, first), self._offset(across, last)))
        row = (self._grid_row if self._is_grid else self._run_row)(text, layer.shape[1])
        (layer[::-1] if across == "y" else layer)[low : high + 1] = row

    def _run_row(self, text: str, width: int) -> NDArray[np.int64]:
        runs = [run.groups("1") if (run := _RUN.fullmatch(word)) else (word, "1") for word in text.split()]
        lengths = [int(length) for _, length in runs]
        indices = np.array([self._index(code) for code, _ in runs], np.int64)
        if sum(lengths) != width:
            raise InputError(
                f"The row has {sum(lengths)} cells, and the box has {width}.", "Pad it with . or ?"
            )
        return np.repeat(indices, lengths)

    def _grid_row(self, text: str, width: int) -> NDArray[np.int64]:
        if len(text) % width:
            hint = "Give every cell a symbol of the same width, with no spaces."
            raise InputError(f"The row has {len(text)} characters for {width} cells.", hint)
        codes, inverse = np.unique(np.array([text]).view(f"U{len(text) // width}"), return_inverse=True)
        return np.array([self._index(code) for code in codes.tolist()], np.int64)[inverse]

    def _index(self, code: str) -> int:
        state = self._states.get(code)
        if state is None:
            state = next((state for state, mark in RESERVED.items() if set(code) == {mark}), None)
        if state is None:
            raise InputError(
                f"{code[:40]!r} is not in the legend.", f"Add a line such as `{code[:40]} = stone` above."
            )
        if state not in self.palette and len(self.palette) == MOST_STATES:
            raise InputError(
                f"More than {MOST_STATES:,} different block states.", "Split the build into parts."
            )
        return self.palette.setdefault(state, len(self.palette))

    def _offset(self, axis: str, coordinate: str) -> int:
        low, high = (corner["xyz".index(axis)] for corner in self.box)
        if not low <= int(coordinate) <= high:
            raise InputError(
                f"{axis}={coordinate} is outside the box.", f"There {axis} runs from {low} to {high}."
            )
        return int(coordinate) - low
