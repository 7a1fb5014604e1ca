"""What a block drops when it breaks by itself. Drops that depend on chance are left out."""

import re

from mcmason.sandbox.entities.dropping import new_stack
from mcmason.sandbox.nbt.tags import Compound
from mcmason.sandbox.physics.block import Block
from mcmason.sandbox.world.states import States

_NOTHING = re.compile(
    r"""(short_|tall_)?(dry_|sea)?grass|(large_)?fern|(dead_)?bush|vine|glow_lichen|sculk_vein|snow|(soul_)?fire
    |nether_(portal|sprouts)|piston_head|(\w+_)?cake|\w+_coral\w*|\w+_vines(_plant)?|hanging_roots|frogspawn
    |small_dripleaf|\w+_amethyst_bud|chorus_\w+|pale_hanging_moss|suspicious_\w+|\w+_(melon|pumpkin)_stem""",
    re.VERBOSE,
)
_OTHER_ITEM = {
    "amethyst_cluster": "amethyst_shard",
    "bamboo_sapling": "bamboo",
    "beetroots": "beetroot_seeds",
    "big_dripleaf_stem": "big_dripleaf",
    "carrots": "carrot",
    "cocoa": "cocoa_beans",
    "kelp_plant": "kelp",
    "melon_stem": "melon_seeds",
    "pitcher_crop": "pitcher_pod",
    "potatoes": "potato",
    "pumpkin_stem": "pumpkin_seeds",
    "redstone_wire": "redstone",
    "sweet_berry_bush": "sweet_berries",
    "torchflower_crop": "torchflower_seeds",
    "tripwire": "string",
    "wheat": "wheat_seeds",
}


def loot_of(block: Block, states: States) -> list[Compound]:
    """Of a two-part block, only one part drops."""
    if block.is_air or _NOTHING.fullmatch(block.name) or block["half"] == "upper" or block["part"] == "foot":
        return []
    name = _OTHER_ITEM.get(block.name, block.name.replace("wall_", ""))
    return [new_stack(f"minecraft:{name}", states.data_version)]
