"""Giving all the data in a volume the volume's own version, as a file with one DataVersion needs."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from mcmason.blocks import block_entity_type
from mcmason.formats.translation.block_entities import translation
from mcmason.formats.translation.entities import translated_entity
from mcmason.volume import BlockEntity, Position, Volume, format_position

_MOST_LISTED = 8


class Loss(NamedTuple):
    at: Position
    what: str


def with_data_translated(volume: Volume) -> tuple[Volume, list[Loss]]:
    """The volume without what cannot be translated, and what that is."""
    version, losses = volume.data_version, []
    block_entities = dict(volume.block_entities)
    done: dict[tuple[int, str], tuple[BlockEntity, list[str]]] = {}  # builds share a few among many cells
    for at, stored in volume.block_entities.items():
        if stored.data_version == version:
            continue
        state = volume.state_at(at)
        # The type goes by the block: trapped chests got one of their own, and beds lost theirs.
        kind = block_entity_type(state, version) if state.startswith("minecraft:") else stored.id
        key = (id(stored), kind or "")
        if key not in done:
            done[key] = translation(replace(stored, id=kind or stored.id), version)
        block_entities[at], lost = done[key]
        losses += [Loss(at, f"{what} in a {_bare(stored.id)}") for what in dict.fromkeys(lost)]
        if kind is None:
            del block_entities[at]
    entities = []
    for entity in volume.entities:
        if kept := translated_entity(entity, version):
            entities.append(kept)
        else:
            losses.append(Loss(entity.cell, f"the entity {_bare(entity.id)}"))
    return replace(volume, block_entities=block_entities, entities=tuple(entities)), losses


def summary(losses: Iterable[Loss]) -> str:
    """One phrase, with like losses taken together."""
    places: dict[str, list[Position]] = {}
    for at, what in losses:
        places.setdefault(what, []).append(at)
    listed = [
        f"{what} at {format_position(first)}" + (f" and {len(others):,} more" if others else "")
        for what, (first, *others) in places.items()
    ]
    unlisted = len(listed) - _MOST_LISTED
    return "; ".join(listed[:_MOST_LISTED]) + (f"; and {unlisted:,} other kinds" if unlisted > 0 else "")


def _bare(name: str) -> str:
    return name.removeprefix("minecraft:")
