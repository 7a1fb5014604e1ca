"""Sending a difference, piece by piece: as a template, a paste, sweeping fills, or cell by cell."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import nbtlib
import numpy as np

from mcmason.blocks import block_entity_type, block_name
from mcmason.plan import Sweep, cover, format_differs, holds_items, is_blank, pieces, would_soak
from mcmason.plan.ordering import Rank, physics_waves, plain_waves
from mcmason.plan.support import needs, reshapes
from mcmason.server import queries, single_cell
from mcmason.server.dialect import OVERWORLD
from mcmason.server.routes import Routes
from mcmason.server.single_cell import Cell
from mcmason.server.worldedit import PasteError
from mcmason.volume import UNSET, BlockEntity, Box, Position, Volume

Guard = Literal["auto", "always", "never"]

REACH = 64
"""Blocks. A player this near to a piece could change it between the snapshot and the write."""

_CELLS_PER_COMMAND = 32_768
_CELLS_PER_COVER = 1 << 20
# A cached template holds server heap until a restart, so `auto` spends a few fills to avoid one.
_FEW_FILLS = 4
_CELLS_WORTH_A_FILL = 4096


class ReplanError(Exception):
    """The rest needs another route, and so a fresh look at the world."""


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


class Wave(NamedTuple):
    rank: int
    delivery: Delivery
    part: Volume

    @property
    def cell_count(self) -> int:
        return int(np.count_nonzero(self.part.cells))


@dataclass
class Placer:
    routes: Routes
    guard: Guard
    advance: Callable[[int], None] = lambda _: None
    """Told how many cells each step has covered."""
    warnings: list[str] = field(default_factory=list)
    physics: bool = False
    """Whether what is being sent sets off physics, and so goes in order."""
    _player_came: bool = False

    def waves(self, deliveries: Sequence[Delivery]) -> list[Wave]:
        """The parts of the writes in the order in which they must go."""
        near = self._player_came or any(delivery.watched for delivery in deliveries)
        pasting = (
            self.routes.worldedit is not None
            and self.guard != "always"
            and not (near and self._guards_by_itself)
        )
        self.physics = not self.routes.session.dialect.has_strict and not pasting
        found = []
        for delivery in deliveries:
            write = delivery.write
            parts = (
                physics_waves(write, delivery.current.within(write.box))
                if self.physics
                else plain_waves(write)
            )
            found += [Wave(rank, delivery, part) for rank, part in parts if part.cells.any()]
        return sorted(found, key=lambda wave: wave.rank)

    def place(self, wave: Wave) -> None:
        rank, delivery, part = wave
        for piece in pieces(part, self._piece_size):
            self._place_piece(delivery, self._with_telling_data(piece), clearing=rank < Rank.SOLIDS)
            self.advance(int(np.count_nonzero(piece.cells)))
        if part is not delivery.write:
            delivery.current = delivery.current.under(part)

    @property
    def _guards_by_itself(self) -> bool:
        return self.guard == "auto" and self.routes.name in ("auto", "fill")

    def _piece_size(self) -> int:
        routes, pacer = self.routes, self.routes.session.pacer
        if routes.name == "fill":
            return _CELLS_PER_COMMAND if pacer.careful else _CELLS_PER_COVER
        sizes = [pacer.most("template", _CELLS_PER_COMMAND)] if routes.has_templates else []
        sizes += (
            [pacer.most("paste", _CELLS_PER_COMMAND)]
            if routes.worldedit and (routes.used["worldedit"] or not sizes)
            else []
        )
        return min(sizes, default=_CELLS_PER_COMMAND)

    def _place_piece(self, delivery: Delivery, piece: Volume, clearing: bool) -> None:
        routes, guarded = self.routes, self._needs_guard(delivery, piece.box)
        around = delivery.current.within(piece.box.grown(1))
        current = around.within(piece.box)
        must_paste = not self.physics and not routes.session.dialect.has_strict
        if must_paste and guarded:
            self._player_came = True
            raise ReplanError
        if must_paste or (routes.name == "worldedit" and routes.worldedit and not guarded):
            self._by_paste(delivery.dimension, piece, current)
        elif guarded or clearing or (routes.name == "auto" and self._fills_are_cheap(piece, current)):
            self._by_commands(delivery, piece, current, guarded)
        else:
            self._in_bulk(delivery, piece, around)

    def _in_bulk(self, delivery: Delivery, piece: Volume, around: Volume) -> None:
        current, apart = around.within(piece.box), would_soak(piece, around)
        if self.physics:
            # A template spills the container that it replaces, and removes a half that is still alone.
            apart |= piece.mask_of(at for at, entity in current.block_entities.items() if holds_items(entity))
            apart |= piece.where(lambda state: needs(state).other_half is not None)
        bulk = piece.only(~apart)
        sent = self.routes.has_templates and all(
            self.routes.template(delivery.dimension, part, required=index > 0)
            for index, part in enumerate(self._by_version(bulk, current))
        )
        if sent and apart.any():
            self._by_commands(delivery, piece.only(apart), current.under(bulk), guarded=False)
        elif not sent and self.routes.worldedit:
            self._by_paste(delivery.dimension, piece, current)
        elif not sent:
            if self.routes.has_templates:
                self._warn("The server's template budget is spent until it restarts, so fills were used.")
            self._by_commands(delivery, piece, current, guarded=False)

    def _needs_guard(self, delivery: Delivery, box: Box) -> bool:
        if not self._guards_by_itself:
            return self.guard == "always"
        session = self.routes.session
        return delivery.watched or queries.anyone_in(session, delivery.dimension, box.grown(REACH))

    def _fills_are_cheap(self, piece: Volume, current: Volume) -> bool:
        allowed = max(_FEW_FILLS, int(np.count_nonzero(piece.cells)) // _CELLS_WORTH_A_FILL)
        allowed -= len(piece.block_entities)
        return len(piece.counts()) <= allowed and len(self._cover(piece, current, guarded=False)) <= allowed

    def _by_version(self, piece: Volume, current: Volume) -> Iterator[Volume]:
        """A file has one DataVersion, so older data goes in files of its own for the server to upgrade."""
        data = {at: _blank(piece, at) for at in _kept_data(piece, current)}
        data |= {
            at: found for at, each in piece.block_entities.items() if (found := self.routes.for_file(each))
        }
        older: dict[int, list[Position]] = defaultdict(list)
        for at, entity in data.items():
            if entity.data_version < piece.data_version:
                older[entity.data_version].append(at)
        whole = replace(piece, block_entities=data)
        masks = {version: piece.mask_of(places) for version, places in sorted(older.items())}
        rest = whole.only(~np.any(list(masks.values()), axis=0)) if masks else whole
        for part in (
            rest,
            *(replace(whole.only(mask), data_version=version) for version, mask in masks.items()),
        ):
            if box := part.bounds(part.is_set):
                yield part.within(box)

    def _by_paste(self, dimension: str, piece: Volume, current: Volume) -> None:
        try:
            for part in self._by_version(piece, current):
                self.routes.paste(dimension, part, int(np.count_nonzero(part.cells)))
        except PasteError as error:
            if self.routes.name == "worldedit":
                raise
            self._warn(f"{error.message} Another placer took over.")
            self.routes.plugin_failed = True
            raise ReplanError from None

    def _by_commands(self, delivery: Delivery, piece: Volume, current: Volume, guarded: bool) -> None:
        singles = piece.block_entities.keys() | _kept_data(piece, current)
        if guarded:  # a fill's filter cannot see an item that was put in since the snapshot
            containers = (at for at, each in current.block_entities.items() if single_cell.is_container(each))
            singles |= {at for at in containers if piece.state_at(at)}
        for at in sorted(singles):
            old, new = (Cell(each.state_at(at), each.block_entities.get(at)) for each in (current, piece))
            self._single(delivery.dimension, at, old._replace(state=self._filter(old.state, new.state)), new)
        if singles:
            done = piece.mask_of(singles)
            piece, current = piece.only(~done), current.under(piece.only(done))
        for sweep in self._cover(piece, current, guarded):
            delivery.sweeps.append(sweep)
            command = self.routes.session.dialect.fill(
                sweep.box, sweep.state, self._filter(sweep.replaces, sweep.state)
            )
            self.routes.command(command, delivery.dimension, "", "fill", sweep.box.cell_count)

    def _cover(self, piece: Volume, current: Volume, guarded: bool) -> list[Sweep]:
        session = self.routes.session
        # With physics, what a sweep passes over may have changed since it was written.
        return cover(
            piece, current, session.pacer.most("fill", session.dialect.fill_limit), guarded or self.physics
        )

    def _filter(self, old: str, new: str) -> str:
        """With physics, earlier commands reshape what later ones replace."""
        return block_name(old) if self.physics and old != new and reshapes(old) else old

    def _single(self, dimension: str, at: Position, old: Cell, new: Cell) -> None:
        routes, dialect = self.routes, self.routes.session.dialect
        in_file = new.entity and routes.for_file(new.entity)
        in_command = new.entity and routes.for_command(new.entity)
        steps = single_cell.steps(at, old, Cell(new.state, in_command), dialect, dimension)
        if new.entity and in_file:
            # The server's own upgrade is surer than our translation, and a template is one atomic step.
            better = routes.has_templates and (
                len(steps) > 1 or format_differs(new.entity, dialect.data_version)
            )
            if better or not in_command:
                cell = Volume(
                    at, (UNSET, new.state), np.ones((1, 1, 1), np.uint16), in_file.data_version, {at: in_file}
                )
                guard = single_cell.unchanged(at, old, dialect.data_version)
                if routes.has_templates and routes.template(dimension, cell, guard, required=not in_command):
                    return
                if not in_command:
                    if routes.dry_run or queries.holds(routes.session, dimension, guard):
                        routes.paste(dimension, cell, 1)
                    return
        for command, condition in steps:
            routes.command(command, OVERWORLD if condition is None else dimension, condition or "")

    def _with_telling_data(self, piece: Volume) -> Volume:
        data = piece.block_entities.items()
        return replace(
            piece, block_entities={at: e for at, e in data if not is_blank(e) and self.routes.can_carry(e)}
        )

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def _kept_data(piece: Volume, current: Volume) -> set[Position]:
    """Cells where the block stays, and would keep its present data unless told otherwise."""
    return {
        at
        for at, entity in current.block_entities.items()
        if not is_blank(entity) and block_name(piece.state_at(at)) == block_name(current.state_at(at))
    }


def _blank(volume: Volume, at: Position) -> BlockEntity:
    state = volume.state_at(at)
    kind = block_entity_type(state, volume.data_version) or block_name(state)
    return BlockEntity(kind, nbtlib.Compound(), volume.data_version)
