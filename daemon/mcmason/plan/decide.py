"""Which cells a job writes, and which are someone else's to keep."""

from dataclasses import dataclass
from enum import Enum

from mcmason.plan.compare import compare, same_blocks
from mcmason.plan.contents import holds_items
from mcmason.volume import Mask, Volume


class Overwrite(Enum):
    OURS = "ours"
    """Only cells that are as we left them, and plain ground that we have not touched."""
    DAMAGE = "damage"
    """Everything except a container with items that someone else put there."""
    ANYTHING = "anything"


@dataclass(frozen=True)
class Decision:
    write: Mask
    kept: Mask
    """Conflicts: cells that differ from the target and stay as they are."""


def decide(target: Volume, expected: Volume, current: Volume, overwrite: Overwrite) -> Decision:
    """All three volumes cover one box. `expected` is what we last left there, unset where nothing."""
    difference = compare(target, current)
    changed_since = compare(expected, current).changed
    wanted = difference.inexact
    if overwrite is Overwrite.OURS:
        # A crop that grew is not sent again, unless the target itself has changed.
        wanted &= ~(difference.drift & (target.same_states(expected) | changed_since))
    stocked = wanted & item_cells(current)
    foreign = stocked & ~same_blocks(expected, current, stocked)
    kept = {
        Overwrite.OURS: foreign | (wanted & changed_since),
        Overwrite.DAMAGE: foreign,
        Overwrite.ANYTHING: foreign & False,
    }[overwrite]
    return Decision(wanted & ~kept, kept)


def item_cells(volume: Volume) -> Mask:
    return volume.mask_of(at for at, entity in volume.block_entities.items() if holds_items(entity))
