"""The entities of one tile of one job: ours to place or take back, and frames that would lose their wall."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from mcmason.blocks import AIR
from mcmason.jobs.results import CellNote, Cells
from mcmason.plan import Overwrite
from mcmason.plan.entities import belongs_to, carried_items, decide_entities, label, uuid, would_drop
from mcmason.server import Routes, summoning
from mcmason.volume import Entity, Volume

Entities = tuple[Entity, ...]


class HeldEntities(NamedTuple):
    displaced: Entities = ()
    """Other people's, taken down for the build. They go back up when there is room."""
    placed: Entities = ()


class EntityAim(NamedTuple):
    target: Entities = ()
    expected: Entities = ()


class EntityWork:
    def __init__(
        self, dimension: str, aim: EntityAim, held: HeldEntities, before: Entities, overwrite: Overwrite
    ) -> None:
        self._dimension, self._held, self._before, self._seen = dimension, held, before, before
        self._wanted = {label(each) for each in aim.target}
        self._add, self._remove, self.kept = decide_entities(aim.target, aim.expected, before, overwrite)
        self._displaced: Entities = ()
        self._homeless: Entities = ()
        self._sent: set[str] = set()
        self._taken: set[str] = set()

    def fit_to(self, write: Volume, outcome: Volume, build: str) -> None:
        """`outcome` is the world once `write` has landed."""
        # The build's own are left to the tile that they hang in.
        others = (each for each in self._before if not belongs_to(each, build) and each not in self._remove)
        self._displaced = tuple(each for each in others if would_drop(each, write))
        self._remove += self._displaced
        homeless = [each for each in self._add if would_drop(each, outcome)]
        self._add = tuple(each for each in self._add if each not in homeless)
        self._homeless = _without(homeless, self._held.displaced)

    @property
    def planned(self) -> tuple[Entities, Entities]:
        """To be added, and to be removed."""
        return self._add, self._remove

    @property
    def to_dismiss(self) -> Entities:
        present = {uuid(each) for each in self._seen}
        return tuple(each for each in self._remove if uuid(each) in present)

    @property
    def to_summon(self) -> Entities:
        return tuple(each for each in _without(self._add, self._arrived) if label(each) not in self._taken)

    @property
    def done(self) -> tuple[Entities, Entities]:
        """Added, as the server stored them, and removed."""
        taken = (each for each in self._add if label(each) in self._taken)
        return (*self._arrived, *taken), tuple(each for each in self._remove if each not in self.to_dismiss)

    def dismiss(self, routes: Routes) -> None:
        for entity in self.to_dismiss:
            summoning.dismiss(routes, self._dimension, entity)

    def summon(self, routes: Routes) -> None:
        for entity in self.to_summon:
            self._sent.add(label(entity))
            summoning.summon(routes, self._dimension, entity)

    def see(self, entities: Entities, players_online: bool) -> None:
        self._seen = entities
        if players_online:  # one that is gone may have been broken for its items, so it is not sent twice
            self._taken |= {label(each) for each in self.to_summon if carried_items(each)} & self._sent

    def held_after(self) -> HeldEntities:
        (added, removed), (displaced, placed) = self.done, self._held
        present = {label(each) for each in self._seen} | self._wanted
        staying = [each for each in _without(placed, (*added, *removed)) if label(each) in present]
        return HeldEntities(
            displaced=(*_without(displaced, (*added, *removed)), *_without(removed, (*placed, *added))),
            placed=(*staying, *_without(added, displaced)),
        )

    def conflicts(self) -> Cells:
        taken = (each for each in self._add if label(each) in self._taken)
        return _notes((*self.kept, *taken), "someone has changed or taken the entity")

    def faults(self) -> Cells:
        items = {label(each): carried_items(each) for each in self._add}
        emptied = (each for each in self._arrived if len(carried_items(each)) < len(items[label(each)]))
        return (
            _notes(self._homeless, "the entity has no wall to hang on", AIR)
            + _notes(self.to_summon, "the entity did not arrive", AIR)
            + _notes(emptied, "the entity arrived without its items")
            + _notes(self.to_dismiss, "the entity could not be removed")
        )

    def damage(self) -> Cells:
        return _notes(self._displaced, "taken down with its wall; undo puts it back", AIR)

    @property
    def _arrived(self) -> Entities:
        labels, old = {label(each) for each in self._add}, {uuid(each) for each in self._remove}
        return tuple(each for each in self._seen if label(each) in labels and uuid(each) not in old)


def carrying(volume: Volume, entities: Iterable[Entity]) -> Volume:
    return replace(volume, entities=tuple(entities))


def _without(entities: Iterable[Entity], others: Iterable[Entity]) -> Entities:
    labels = {label(each) for each in others}
    return tuple(each for each in entities if label(each) not in labels)


def _notes(entities: Iterable[Entity], reason: str, found: str | None = None) -> Cells:
    notes = [
        CellNote(at=each.cell, expected=each.id, found=found or each.id, reason=reason) for each in entities
    ]
    return Cells.listing(notes)
