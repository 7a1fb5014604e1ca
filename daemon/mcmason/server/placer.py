"""Sending a difference: as templates, as sweeping fills, or cell by cell."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

import nbtlib
import numpy as np

from mcmason.blocks import block_entity_type, block_name
from mcmason.plan import Sweep, cover, format_differs, holds_items, is_blank, is_wet, pieces, would_soak
from mcmason.server import single_cell
from mcmason.server.dialect import OVERWORLD, Dialect
from mcmason.server.single_cell import Cell
from mcmason.server.templates import TemplateFolder
from mcmason.volume import UNSET, BlockEntity, Box, Position, Volume

PlacerName = Literal["auto", "fill", "template"]
Guard = Literal["auto", "always", "never"]

REACH = 64
"""Blocks. A player this near to a piece could change it between the snapshot and the write."""

_CELLS_PER_PIECE = 32_768
# A cached template holds server heap until a restart, so `auto` spends a few fills to avoid one.
_FEW_FILLS = 8
_CELLS_WORTH_A_FILL = 1024


class Sender(Protocol):
    def __call__(self, command: str, dimension: str, condition: str, /) -> str: ...


@dataclass
class Delivery:
    """One tile's write, and what was sent for it."""

    dimension: str
    write: Volume
    current: Volume
    """The snapshot, over a box that holds `write`. The placer lays what it has sent over it."""
    watched: bool = False
    """A player has been within reach since the snapshot."""
    sweeps: list[Sweep] = field(default_factory=list)


@dataclass
class Placer:
    dialect: Dialect
    name: PlacerName
    guard: Guard
    templates: TemplateFolder | None
    """None where the server has no `place template`, or we cannot write its files."""
    send: Sender
    anyone_in: Callable[[str, Box], bool]
    advance: Callable[[int], None]
    """Told how many cells each step has covered."""
    salt: str = ""
    used: Counter[str] = field(default_factory=Counter)
    """Commands sent, by placer."""

    def can_carry(self, entity: BlockEntity) -> bool:
        return is_blank(entity) or self._template_can_carry(entity) or self._commands_can_carry(entity)

    def place(self, deliveries: Sequence[Delivery]) -> None:
        # Water goes last: a template waterlogs what it puts beside water from an earlier command.
        for wet in (False, True):
            for delivery in deliveries:
                part = delivery.write.only(delivery.write.where(is_wet) == wet)
                for piece in pieces(part, _CELLS_PER_PIECE):
                    self._place_piece(delivery, self._with_telling_data(piece))
                    self.advance(int(np.count_nonzero(piece.cells)))
                delivery.current = delivery.current.under(part)

    def _place_piece(self, delivery: Delivery, piece: Volume) -> None:
        guarded = self._needs_guard(delivery, piece.box)
        around = delivery.current.within(piece.box.grown(1))
        current = around.within(piece.box)
        by_fill = guarded or self.name == "fill" or self.templates is None
        if by_fill or (self.name == "auto" and self._fills_are_cheap(piece, current)):
            self._by_commands(delivery, piece, current, guarded)
            return
        soaked = would_soak(piece, around)
        # Without `strict`, a template spills the container that it replaces; `setblock` empties it.
        stocked = () if self.dialect.has_strict else current.block_entities.items()
        apart = soaked | piece.mask_of(at for at, entity in stocked if holds_items(entity))
        bulk = piece.only(~apart)
        self._by_templates(delivery.dimension, bulk, current)
        if apart.any():
            self._by_commands(delivery, piece.only(apart), current.under(bulk), guarded)

    def _needs_guard(self, delivery: Delivery, box: Box) -> bool:
        if self.guard == "auto" and self.name != "template":
            return delivery.watched or self.anyone_in(delivery.dimension, box.grown(REACH))
        return self.guard == "always"

    def _fills_are_cheap(self, piece: Volume, current: Volume) -> bool:
        allowed = max(_FEW_FILLS, int(np.count_nonzero(piece.cells)) // _CELLS_WORTH_A_FILL)
        allowed -= len(piece.block_entities)
        return (
            len(piece.counts()) <= allowed and len(cover(piece, current, self.dialect.fill_limit)) <= allowed
        )

    def _by_templates(self, dimension: str, piece: Volume, current: Volume) -> None:
        """A template has one DataVersion, so older data goes in one of its own for the server to upgrade."""
        entities = {at: _blank(piece, at) for at in self._kept_data(piece, current)} | piece.block_entities
        older: dict[int, list[Position]] = defaultdict(list)
        for at, entity in entities.items():
            if entity.data_version < piece.data_version:
                older[entity.data_version].append(at)
        rest = replace(piece, block_entities=entities)
        for version, places in sorted(older.items()):
            mask = piece.mask_of(places)
            self._template(dimension, replace(rest.only(mask), data_version=version))
            rest = rest.only(~mask)
        self._template(dimension, rest)

    def _template(self, dimension: str, volume: Volume, condition: str = "") -> None:
        box = volume.bounds(volume.is_set)
        if box and self.templates:
            with self.templates.offered(volume.within(box).moved_to((0, 0, 0)), self.salt) as name:
                self._send("template", self.dialect.place(name, box.low), dimension, condition)

    def _by_commands(self, delivery: Delivery, piece: Volume, current: Volume, guarded: bool) -> None:
        singles = piece.block_entities.keys() | self._kept_data(piece, current)
        if guarded:  # a fill's filter cannot see an item that was put in since the snapshot
            containers = (at for at, each in current.block_entities.items() if single_cell.is_container(each))
            singles |= {at for at in containers if piece.state_at(at)}
        for at in sorted(singles):
            old, new = (Cell(each.state_at(at), each.block_entities.get(at)) for each in (current, piece))
            self._single(delivery.dimension, at, old, new)
        done = piece.mask_of(singles)
        for sweep in cover(
            piece.only(~done), current.under(piece.only(done)), self.dialect.fill_limit, guarded
        ):
            delivery.sweeps.append(sweep)
            self._send("fill", self.dialect.fill(*sweep), delivery.dimension, "")

    def _single(self, dimension: str, at: Position, old: Cell, new: Cell) -> None:
        if new.entity is None or self._commands_can_carry(new.entity):
            steps = single_cell.steps(at, old, new, self.dialect, dimension)
            if len(steps) == 1 or new.entity is None or not self._template_can_carry(new.entity):
                for command, condition in steps:
                    self._send(
                        "fill", command, OVERWORLD if condition is None else dimension, condition or ""
                    )
                return
        version = min(new.entity.data_version, self.dialect.data_version)
        cell = Volume(at, (UNSET, new.state), np.ones((1, 1, 1), np.uint16), version, {at: new.entity})
        self._template(dimension, cell, single_cell.unchanged(at, old, self.dialect.data_version))

    def _send(self, placer: str, command: str, dimension: str, condition: str) -> None:
        self.used[placer] += 1
        self.send(command, dimension, condition)

    def _with_telling_data(self, piece: Volume) -> Volume:
        entities = piece.block_entities.items()
        return replace(
            piece, block_entities={at: e for at, e in entities if not is_blank(e) and self.can_carry(e)}
        )

    def _kept_data(self, piece: Volume, current: Volume) -> set[Position]:
        """Cells where the block stays, and would keep its present data unless told otherwise."""
        return {
            at
            for at, entity in current.block_entities.items()
            if block_name(piece.state_at(at)) == block_name(current.state_at(at)) and not is_blank(entity)
        }

    def _commands_can_carry(self, entity: BlockEntity) -> bool:
        return single_cell.commands_can_carry(entity, self.dialect.data_version)

    def _template_can_carry(self, entity: BlockEntity) -> bool:
        version = self.dialect.data_version
        too_new = entity.data_version > version and format_differs(entity, version)
        return self.name != "fill" and self.templates is not None and not too_new


def _blank(volume: Volume, at: Position) -> BlockEntity:
    state = volume.state_at(at)
    kind = block_entity_type(state, volume.data_version) or block_name(state)
    return BlockEntity(kind, nbtlib.Compound(), volume.data_version)
