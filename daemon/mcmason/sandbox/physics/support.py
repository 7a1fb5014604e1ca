"""Blocks that need another block to stand on, hang from or cling to."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from mcmason.sandbox.physics.block import Block, Rule
from mcmason.sandbox.physics.level import Level
from mcmason.sandbox.physics.shapes import CENTRE, FULL_FACE, RIM
from mcmason.sandbox.world.directions import DOWN, HORIZONTAL, UP, beside
from mcmason.sandbox.world.states import LAVA, WATER
from mcmason.volume import Position

_REDSTONE_BREAKS_AT_ONCE = 3578
_DIRT = "(coarse_|rooted_)?dirt|grass_block|podzol|mycelium|(pale_)?moss_block|mud|muddy_mangrove_roots"
_SOIL = f"{_DIRT}|farmland"
_SAND = "(red_|suspicious_)?sand"

Side = Callable[[Block], int]
Holds = Callable[[Level, Position, Block, int], bool]
"""Whether the block at a position is held by what lies in a direction."""


class Check(Enum):
    """When a block finds out that its support has gone."""

    THAT_SIDE = auto()
    ANY_SIDE = auto()
    NEXT_TICK = auto()
    NOTIFIED = auto()


@dataclass(frozen=True)
class Supported(Rule):
    side: Side
    holds: Holds
    check: Check = Check.THAT_SIDE

    def survives(self, level: Level, at: Position, block: Block) -> bool:
        return self.holds(level, at, block, self.side(block))

    def reshape(self, level: Level, at: Position, block: Block, toward: int, other: Block) -> Block:
        if self.check is Check.NOTIFIED and level.data_version < _REDSTONE_BREAKS_AT_ONCE:
            return block
        if self.check in (Check.THAT_SIDE, Check.NOTIFIED) and toward != self.side(block):
            return block
        if self.survives(level, at, block):
            return block
        if self.check is Check.NEXT_TICK:
            level.schedule(at, block.name, 1)
            return block
        return level.air

    def notified(self, level: Level, at: Position, block: Block) -> None:
        if self.check is Check.NOTIFIED and not self.survives(level, at, block):
            level.destroy(at)

    def tick(self, level: Level, at: Position, block: Block) -> None:
        if self.check is Check.NEXT_TICK and not self.survives(level, at, block):
            level.destroy(at)


def _below(block: Block) -> int:
    return DOWN


def _above(block: Block) -> int:
    return UP


def _behind(block: Block) -> int:
    return block.facing ^ 1


def _ahead(block: Block) -> int:
    return block.facing


def _mounted(block: Block) -> int:
    return {"floor": DOWN, "ceiling": UP}.get(block["face"], block.facing ^ 1)


def _hung_or_stood(block: Block) -> int:
    return UP if block["hanging"] == "true" or block["vertical_direction"] == "down" else DOWN


def _sturdy(level: Level, at: Position, block: Block, side: int) -> bool:
    return level[beside(at, side)].sturdy[side ^ 1]


def _centre(level: Level, at: Position, block: Block, side: int) -> bool:
    other = level[beside(at, side)]
    return other.faces[side ^ 1] & CENTRE == CENTRE and not (side == UP and other.name.endswith("_gate"))


def has_rim(block: Block) -> bool:
    return block.faces[UP] & RIM == RIM


def _rim(level: Level, at: Position, block: Block, side: int) -> bool:
    return has_rim(level[beside(at, side)])


def _solid(level: Level, at: Position, block: Block, side: int) -> bool:
    return level[beside(at, side)].is_solid


def _anything(level: Level, at: Position, block: Block, side: int) -> bool:
    return not level[beside(at, side)].is_air


def _named(pattern: str) -> Holds:
    matches = cache(re.compile(pattern).fullmatch)
    return lambda level, at, block, side: bool(matches(level[beside(at, side)].name))


def _either(first: Holds, second: Holds) -> Holds:
    return lambda *where: first(*where) or second(*where)


def _own_stalk(level: Level, at: Position, block: Block, side: int) -> bool:
    return level[beside(at, side)].name.removesuffix("_plant") == block.name.removesuffix("_plant")


def _snow_bed(level: Level, at: Position, block: Block, side: int) -> bool:
    ground = level[beside(at, DOWN)]
    if ground.name in ("ice", "packed_ice", "barrier"):
        return False
    return ground.walls[UP] == FULL_FACE or ground.sturdy[UP] or ground.name == "honey_block"


def _still_water(level: Level, at: Position, block: Block, side: int) -> bool:
    ground = level[beside(at, DOWN)]
    return (ground.fluid == WATER and ground.is_source) or ground.name in ("ice", "frosted_ice")


_on_shore_ground = _named(f"{_DIRT}|{_SAND}")
_on_cactus_ground = _named(f"cactus|{_SAND}")
_on_dripleaf_ground = _named(f"big_dripleaf(_stem)?|clay|{_SOIL}")


def _under_a_leaf(level: Level, at: Position, block: Block, side: int) -> bool:
    return _on_dripleaf_ground(level, at, block, side) and level[beside(at, UP)].name.startswith(
        "big_dripleaf"
    )


def _shore(level: Level, at: Position, block: Block, side: int) -> bool:
    around = (level[beside(beside(at, DOWN), each)] for each in HORIZONTAL)
    return _on_shore_ground(level, at, block, side) and any(
        each.fluid == WATER or each.name == "frosted_ice" for each in around
    )


def _open_sand(level: Level, at: Position, block: Block, side: int) -> bool:
    crowded = any((other := level[beside(at, each)]).is_solid or other.fluid == LAVA for each in HORIZONTAL)
    return not crowded and _on_cactus_ground(level, at, block, side) and not level[beside(at, UP)].is_liquid


def _piston(level: Level, at: Position, block: Block, side: int) -> bool:
    base = level[beside(at, side)]
    name = "sticky_piston" if block["type"] == "sticky" else "piston"
    fits = (base.name == name and base["extended"] == "true") or base.name == "moving_piston"
    return fits and base["facing"] == block["facing"]


def _plant(ground: str) -> Supported:
    return Supported(_below, _named(ground), Check.ANY_SIDE)


_SUPPORTS = {
    r"(\w+_)?wall_torch|ladder|tripwire_hook|\w+_coral_wall_fan": Supported(_behind, _sturdy),
    r"amethyst_cluster|\w+_amethyst_bud": Supported(_behind, _sturdy),
    r"(\w+_)?torch": Supported(_below, _centre),
    r"\w+_wall_(sign|banner)": Supported(_behind, _solid),
    r"\w+_wall_hanging_sign": None,
    r"\w+_hanging_sign|spore_blossom": Supported(_above, _centre),
    r"\w+_(sign|banner)|(\w+_)?cake": Supported(_below, _solid),
    r"\w+_button|lever": Supported(_mounted, _sturdy),
    r"(soul_|(\w+_)?copper_)?lantern": Supported(_hung_or_stood, _centre),
    r"\w+_pressure_plate": Supported(_below, _either(_rim, _centre)),
    r"\w+_carpet": Supported(_below, _anything, Check.ANY_SIDE),
    r"\w+_door|\w+_coral(_fan)?": Supported(_below, _sturdy),
    "repeater|comparator": Supported(_below, _rim, Check.NOTIFIED),
    "redstone_wire": Supported(_below, _either(_sturdy, _named("hopper")), Check.NOTIFIED),
    "piston_head": Supported(_behind, _piston),
    "snow": Supported(_below, _snow_bed, Check.ANY_SIDE),
    "cocoa": Supported(_ahead, _named("(stripped_)?jungle_(log|wood)")),
    "hanging_roots": Supported(_above, _sturdy),
    "lily_pad|frogspawn": Supported(_below, _still_water, Check.ANY_SIDE),
    "(tall_)?seagrass|leaf_litter|(red|brown)_mushroom": Supported(_below, _sturdy, Check.ANY_SIDE),
    "sea_pickle": Supported(_below, _centre, Check.ANY_SIDE),
    "cactus_flower": Supported(_below, _either(_centre, _named("cactus|farmland")), Check.ANY_SIDE),
    "sugar_cane": Supported(_below, _either(_own_stalk, _shore), Check.NEXT_TICK),
    "cactus": Supported(_below, _open_sand, Check.NEXT_TICK),
    "bamboo": Supported(_below, _named(f"bamboo(_sapling)?|gravel|{_DIRT}|{_SAND}"), Check.NEXT_TICK),
    "bamboo_sapling": _plant(f"bamboo(_sapling)?|gravel|{_DIRT}|{_SAND}"),
    "(kelp|twisting_vines)(_plant)?": Supported(_below, _either(_own_stalk, _sturdy), Check.NEXT_TICK),
    "(weeping|cave)_vines(_plant)?": Supported(_above, _either(_own_stalk, _sturdy), Check.NEXT_TICK),
    "pointed_dripstone": Supported(_hung_or_stood, _either(_own_stalk, _sturdy), Check.NEXT_TICK),
    "pale_hanging_moss": Supported(
        _above, _either(_sturdy, _named(r"pale_hanging_moss|\w+_leaves")), Check.NEXT_TICK
    ),
    "big_dripleaf": Supported(_below, _on_dripleaf_ground),
    "big_dripleaf_stem": Supported(_below, _under_a_leaf, Check.NEXT_TICK),
    "small_dripleaf|(flowering_)?azalea": _plant(f"clay|{_SOIL}"),
    "mangrove_propagule": Supported(_hung_or_stood, _named(f"mangrove_leaves|clay|{_SOIL}"), Check.ANY_SIDE),
    r"wheat|carrots|potatoes|beetroots|\w+_crop|(attached_)?(pumpkin|melon)_stem": _plant("farmland"),
    "nether_wart": _plant("soul_sand"),
    "soul_fire": _plant("soul_sand|soul_soil"),
    r"dead_bush|\w+_dry_grass": _plant(rf"(?!\w+_glazed)(\w+_)?terracotta|{_SAND}|{_SOIL}"),
    "wither_rose": _plant(f"netherrack|soul_sand|soul_soil|{_SOIL}"),
    "(crimson|warped)_(fungus|roots)|nether_sprouts": _plant(rf"\w+_nylium|soul_soil|{_SOIL}"),
    r"\w+_(sapling|tulip|eyeblossom)|(short_|tall_)?grass|(large_)?fern|(\w+_)?bush|(golden_)?dandelion|poppy"
    "|blue_orchid|allium|azure_bluet|oxeye_daisy|cornflower|lily_of_the_valley|torchflower|sunflower|lilac"
    "|peony|pitcher_plant|pink_petals|wildflowers": _plant(_SOIL),
}


@cache
def _support_named(name: str) -> Supported | None:
    return next((rule for pattern, rule in _SUPPORTS.items() if re.fullmatch(pattern, name)), None)


def support_of(block: Block) -> Supported | None:
    """Candles are not listed: they need a support to be placed by hand, but never look for it again."""
    if block.name.startswith("potted_"):
        return None
    if block["half"] == "upper":
        return Supported(_below, _own_stalk, Check.THAT_SIDE if block["hinge"] else Check.ANY_SIDE)
    return _support_named(block.name)
