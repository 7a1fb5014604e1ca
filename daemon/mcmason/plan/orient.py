"""Bringing a volume to the orientation and the game version in which it is needed."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from mcmason.blocks import (
    Mirror,
    foreign_properties,
    format_state,
    likely_version,
    modernize,
    parse_state,
    turn_state,
)
from mcmason.plan.turn_entities import Turn, turned_entity
from mcmason.volume import BlockEntity, Box, Entity, Volume

_Stamped = TypeVar("_Stamped", BlockEntity, Entity)


def turned(volume: Volume, quarter_turns: int, mirror: Mirror | None) -> Volume:
    """Mirrored, then turned clockwise as seen from above, about the cell 0,0,0."""
    if not quarter_turns and not mirror:
        return volume

    moved = Turn(quarter_turns, mirror)
    cells = np.flip(volume.cells, 2 if mirror == "x" else 1) if mirror else volume.cells
    return replace(
        volume,
        origin=Box.between(moved(volume.box.low), moved(volume.box.high)).low,
        cells=np.rot90(cells, quarter_turns, axes=(2, 1)),
        block_entities={moved(at): entity for at, entity in volume.block_entities.items()},
        entities=tuple(turned_entity(entity, moved) for entity in volume.entities),
    ).mapped(lambda state: turn_state(state, quarter_turns, mirror))


def with_true_version(volume: Volume) -> Volume:
    """A file's volume, completed, and stamped with the version that its blocks show it to have."""
    volume = volume.compacted().mapped(lambda state: _without_foreign(state, volume.data_version))
    version = likely_version(volume.palette[1:], volume.data_version)
    declared = volume.data_version

    def restamped(each: _Stamped) -> _Stamped:
        # Data with a version of its own, as from a legacy file, really has that version.
        return replace(each, data_version=version) if each.data_version == declared else each

    if version != declared:
        volume = replace(
            volume,
            data_version=version,
            block_entities={at: restamped(each) for at, each in volume.block_entities.items()},
            entities=tuple(map(restamped, volume.entities)),
        )
    return volume.mapped(lambda state: modernize(state, version, version))


def at_version(volume: Volume, data_version: int) -> Volume:
    """With its states as a server of `data_version` names them. Block entities keep their own format."""
    if volume.data_version == data_version:
        return volume
    upgraded = volume.mapped(lambda state: modernize(state, volume.data_version, data_version))
    return replace(upgraded, data_version=data_version)


def _without_foreign(state: str, data_version: int) -> str:
    name, properties = parse_state(state)
    foreign = foreign_properties(state, data_version)
    return format_state(name, {key: value for key, value in properties.items() if key not in foreign})
