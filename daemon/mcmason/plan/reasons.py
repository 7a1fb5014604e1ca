"""Why a cell is not exactly as wanted, in words."""

from mcmason.plan.compare import same_blocks
from mcmason.plan.ordering import is_fragile
from mcmason.plan.support import Nature, is_a
from mcmason.volume import Mask, Volume

KEPT = "someone else has changed it"
BEARS_SAND = "it holds up sand or gravel outside the build"
POPPED = "it lost its support, or was flooded; undo puts it back"
CHANGED_BESIDE = "it changed while the job ran"


def explained(wanted: Volume, seen: Volume, faults: Mask, physics: bool) -> dict[str, Mask]:
    """`faults` split by cause."""
    if not faults.any():
        return {}
    causes = {"its contents did not arrive": wanted.same_states(seen)}
    if physics:
        causes |= {
            "nothing holds it up on a server with physics": wanted.where(is_fragile)
            & is_a(seen, Nature.AIR, Nature.FLUID),
            "it is water or lava that runs off": is_a(wanted, Nature.FLUID) & is_a(seen, Nature.AIR),
            "water or lava flows in": is_a(seen, Nature.FLUID),
            "a block falls into it": is_a(seen, Nature.FALLING) & ~same_blocks(wanted, seen, faults),
            "the game reshapes or waterlogs it": same_blocks(wanted, seen, faults),
        }
    found, rest = {}, faults
    for cause, mask in causes.items():
        found[cause], rest = rest & mask, rest & ~mask
    return found | {"it did not land": rest}
