"""What a build holds in a tile: the ground that it took, and what it left there."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from mcmason.jobs.blobs import Blobs
from mcmason.jobs.entity_work import HeldEntities, carrying
from mcmason.plan import Verdict
from mcmason.volume import Box, Mask, Volume


class Holding(NamedTuple):
    ground: Volume
    """What each cell was before the build first took it. `remove` puts this back."""
    left: Volume
    """What the build last left there. A cell that differs from it is someone's work."""

    @classmethod
    def load(cls, blobs: Blobs, digest: str | None, box: Box, data_version: int) -> Holding:
        """Over `box` at least."""
        volumes = blobs.get(digest, data_version) if digest else [Volume.unset(box, data_version)] * 2
        return cls(*(volume.within(box.joined(volume.box)) for volume in volumes))

    def without(self, mask: Mask) -> Holding:
        return Holding(self.ground.only(~mask), self.left.only(~mask))

    def stored(self, entities: HeldEntities, tile_box: Box) -> Holding | None:
        """As small as it can be kept, or None if nothing is held."""
        box = tile_box if any(entities) else self.left.bounds(self.left.is_set)
        return box and Holding(*map(carrying, (self.ground.within(box), self.left.within(box)), entities))


def as_left(target: Volume, seen: Volume, verdict: Verdict) -> Volume:
    """What a job leaves as its own, for later jobs to compare with.

    Block entities are as the server stored them, which allows an exact comparison. States are the
    target's, so that drift does not add up. A conflict stays the target, and so stays a conflict.
    """
    right = target.is_set & ~verdict.conflicts
    entities = seen.only(right).block_entities | target.only(~right).block_entities
    return replace(target, block_entities=entities).under(seen.only(verdict.faults))
