"""Giving doors, beds and tall plants their other half."""

from dataclasses import replace

import numpy as np

from mcmason.blocks import AIRS, Registry, block_name, format_state, parse_state
from mcmason.blueprint.canvas import Owners
from mcmason.plan.support import needs
from mcmason.volume import Volume

_PARTS = {"half": ("lower", "upper"), "part": ("foot", "head")}
_LONGEST_ROW = 8
"""Of pairs end to end that do not say which half is which."""


def with_halves(said: Volume, owners: Owners, blocks: Registry) -> Volume:
    """Changes `owners` and the volume's cells, whose outermost layers must be unset."""
    if not any(_part_key(state, blocks) for state in said.palette[1:]):
        return said
    holders = {at: block_name(said.state_at(at)) for at in said.block_entities}
    pairing = _Pairing(said, owners, blocks)
    for _ in range(_LONGEST_ROW):
        if not pairing.pair(0):
            break
    pairing.pair(1)
    paired = replace(said, palette=tuple(pairing.indices))
    kept = {
        at: each for at, each in said.block_entities.items() if block_name(paired.state_at(at)) == holders[at]
    }
    return replace(paired, block_entities=kept)


def _part_key(state: str, blocks: Registry) -> str | None:
    if not blocks.knows(state) or not needs(state).other_half:
        return None
    return next((key for key in _PARTS if key in blocks.blocks[block_name(state)]), None)


class _Pairing:
    def __init__(self, said: Volume, owners: Owners, blocks: Registry) -> None:
        self.indices = {state: index for index, state in enumerate(said.palette)}
        self._blocks = blocks
        self._cells, self._owners = said.cells.reshape(-1), owners.reshape(-1)
        _, length, width = said.cells.shape
        self._strides = (1, length * width, width)
        self._waiting = np.flatnonzero(said.where(lambda state: _part_key(state, blocks) is not None))

    def pair(self, part: int) -> bool:
        """Complete the waiting cells that can be the first (0) or second (1) part. False if none can."""
        states = list(self.indices)
        ways = np.array([self._way(state, part) for state in states])
        own = self._waiting[ways[self._cells[self._waiting]] != 0]
        other = own + ways[self._cells[own]]
        # Of two like blocks in a row that do not say their half, the second belongs to the first.
        names = np.unique([block_name(state) for state in states], return_inverse=True)[1]
        is_unsaid = np.array([not self._said_part(state) for state in states])
        claimed = other[
            (names[self._cells[own]] == names[self._cells[other]]) & is_unsaid[self._cells[other]]
        ]
        leads = ~np.isin(own, claimed)
        own, other = own[leads], other[leads]
        if not own.size:
            return False

        is_later = self._owners[own] > self._owners[other]
        is_taken = ~np.isin(other, self._waiting)
        cases = np.column_stack((self._cells[own], self._cells[other], is_later, is_taken))
        distinct, case_of_cell = np.unique(cases, axis=0, return_inverse=True)
        results = np.array(
            [self._paired(states[a], states[b], part, *facts) for a, b, *facts in distinct.tolist()]
        )[case_of_cell.reshape(-1)]
        is_paired = results[:, 1] != 0
        is_new = is_paired & (names[self._cells[own]] != names[self._cells[other]])
        self._owners[other[is_new]] = self._owners[own[is_new]]
        self._cells[own[is_paired]], self._cells[other[is_paired]] = results[is_paired].T
        self._waiting = np.setdiff1d(self._waiting, np.concatenate((own, other[is_paired])))
        return True

    def _said_part(self, state: str) -> str | None:
        key = state and _part_key(state, self._blocks)
        return parse_state(state)[1].get(key) if key else None

    def _way(self, state: str, part: int) -> int:
        """The step through the flat array to its other half, or 0 if it cannot be this part."""
        key = state and _part_key(state, self._blocks)
        if not key or (self._said_part(state) or _PARTS[key][0]) != _PARTS[key][part]:
            return 0
        way = needs(self._blocks.complete(state)).other_half or (0, 0, 0)
        return sum(step * stride for step, stride in zip(way, self._strides, strict=True))

    def _paired(self, own: str, other: str, part: int, is_later: bool, is_taken: bool) -> tuple[int, int]:
        """Both cells' new indices, or zeros if there is no room."""
        name, said = parse_state(own)
        key = _part_key(own, self._blocks) or ""
        mine, theirs = {key: _PARTS[key][part]}, {key: _PARTS[key][1 - part]}
        other_said: dict[str, str] = {}
        if other and _part_key(other, self._blocks):
            if block_name(other) != name or is_taken or self._said_part(other) == mine[key]:
                return 0, 0
            other_said = dict(parse_state(other)[1])
        elif other and other not in AIRS and (part or (key in said and not is_later)):
            # A whole door cuts its own doorway. A named half, as from a schematic, cuts only what is older.
            return 0, 0
        first = format_state(name, {**other_said, **said, **mine})
        second = format_state(name, {**said, **other_said, **theirs})
        return self._index(first), self._index(second)

    def _index(self, state: str) -> int:
        return self.indices.setdefault(state, len(self.indices))
