"""Block shapes in sixteenths, from names and properties. They are exact where they touch the cell's faces."""

import re
from collections.abc import Callable, Mapping
from functools import cache

from mcmason.sandbox.world.directions import ALL, AXES, BY_NAME, CLOCKWISE, DOWN, HORIZONTAL, NAMES, UP

Cuboid = tuple[int, ...]
"""The lowest x, y and z, then the highest."""
Shape = tuple[Cuboid, ...]
Properties = Mapping[str, str]

CUBE: Shape = ((0, 0, 0, 16, 16, 16),)

_NO_COLLISION = re.compile(
    r"""(cave_|void_)?air|water|lava|bubble_column|light|structure_void|moving_piston|powder_snow|cobweb
    |(soul_)?fire|(nether|end)_portal|end_gateway|lever|tripwire(_hook)?|redstone_wire|(\w+_)?(rail|torch)
    |(?!\w+_wall_hanging_sign)\w+_sign|\w+_(banner|button|pressure_plate|sapling|propagule|tulip|fungus)
    |(short_|tall_)?(dry_|sea)?grass|(large_)?fern|(\w+_)?bush|(golden_)?dandelion|torchflower(_crop)?|poppy
    |blue_orchid|allium|azure_bluet|oxeye_daisy|cornflower|wither_rose|lily_of_the_valley|\w+_eyeblossom
    |sunflower|lilac|peony|pitcher_plant|(red|brown)_mushroom|wheat|carrots|potatoes|beetroots|nether_wart
    |(attached_)?(pumpkin|melon)_stem|sugar_cane|cactus_flower|(kelp|\w+_vines)(_plant)?|vine|glow_lichen
    |sculk_vein|resin_clump|\w+_coral(_fan|_wall_fan)?|(crimson|warped|hanging)_roots|nether_sprouts
    |spore_blossom|pink_petals|wildflowers|leaf_litter|big_dripleaf_stem|small_dripleaf|frogspawn
    |pale_hanging_moss""",
    re.VERBOSE,
)


def column(width: int, low: int = 0, high: int = 16) -> Shape:
    margin = (16 - width) // 2
    return ((margin, low, margin, 16 - margin, high, 16 - margin),)


def _reaching(direction: int, depth: int, within: Shape = CUBE) -> Shape:
    """`within`, cut or stretched to run from the face in `direction` to `depth` inside it."""
    cuboid, axis = list(within[0]), AXES[direction]
    cuboid[axis], cuboid[axis + 3] = (16 - depth, 16) if direction & 1 else (0, depth)
    return (tuple(cuboid),)


def arm(direction: int, width: int, high: int = 16) -> Shape:
    return _reaching(direction, 9, column(width, 0, high))


def _rod(direction: int, width: int, depth: int = 16) -> Shape:
    return _reaching(direction, depth, column(width, 8 - width // 2, 8 + width // 2))


def _facing(properties: Properties) -> int:
    return BY_NAME[properties["facing"]]


def _cross(properties: Properties, post: int, width: int, high: int) -> Shape:
    sides = [each for each in HORIZONTAL if properties[NAMES[each]] not in ("false", "none")]
    centre = column(post, 0, high) if properties.get("up") != "false" else ()
    return sum((arm(each, width, high) for each in sides), centre)


def _stairs(properties: Properties) -> Shape:
    half, facing = UP if properties["half"] == "top" else DOWN, _facing(properties)
    bend, _, hand = properties["shape"].partition("_")
    back, side = _reaching(facing, 8), CLOCKWISE[facing] ^ (hand == "left")
    step = {"straight": back, "outer": _reaching(side, 8, back), "inner": back + _reaching(side, 8)}[bend]
    return _reaching(half, 8) + step


def _door(properties: Properties) -> Shape:
    facing = _facing(properties)
    if properties["open"] == "true":
        return _reaching(CLOCKWISE[facing] ^ (properties["hinge"] == "left"), 3)
    return _reaching(facing ^ 1, 3)


def _trapdoor(properties: Properties) -> Shape:
    if properties["open"] == "true":
        return _reaching(_facing(properties) ^ 1, 3)
    return _reaching(UP if properties["half"] == "top" else DOWN, 3)


def _across(properties: Properties, width: int, low: int, high: int) -> Shape:
    return _reaching(CLOCKWISE[_facing(properties)], 16, column(width, low, high))


def _walls(low: int) -> Shape:
    return sum((_reaching(each, 2, column(16, low)) for each in HORIZONTAL), ())


def _bell(properties: Properties) -> Shape:
    if properties["attachment"] == "floor":
        return _across(properties, 8, 0, 16)
    return column(8, 4, 13) + (column(2, 13) if properties["attachment"] == "ceiling" else ())


def _grindstone(properties: Properties) -> Shape:
    return {"floor": column(8, 4), "ceiling": column(8, 0, 12), "wall": column(12, 2, 14)}[properties["face"]]


_SHAPES: dict[str, Shape | Callable[[Properties], Shape]] = {
    r"potted_\w+|flower_pot": column(6, 0, 6),
    r"\w+_slab": lambda p: {"top": column(16, 8), "bottom": column(16, 0, 8), "double": CUBE}[p["type"]],
    r"\w+_stairs": _stairs,
    r"\w+_door": _door,
    r"\w+_trapdoor": _trapdoor,
    r"\w+_fence": lambda p: _cross(p, 4, 4, 24),
    r"\w+_fence_gate": lambda p: () if p["open"] == "true" else _across(p, 4, 0, 24),
    r"\w+_wall": lambda p: _cross(p, 8, 6, 24),
    r"\w+_(pane|bars)": lambda p: _cross(p, 2, 2, 16),
    r"\w+_carpet": column(16, 0, 1),
    r"\w+_bed": column(16, 3, 9),
    r"(\w+_)?chest": column(14, 0, 14),
    r"(sticky_)?piston": lambda p: _reaching(_facing(p) ^ 1, 12) if p["extended"] == "true" else CUBE,
    "piston_head": lambda p: _reaching(_facing(p), 4) + _rod(_facing(p), 4),
    r"\w+_wall_(head|skull)": lambda p: _rod(_facing(p) ^ 1, 8, 8),
    r"\w+_(head|skull)|heavy_core": column(8, 0, 8),
    r"\w+_wall_hanging_sign": lambda p: _across(p, 4, 14, 16),
    r"ladder|\w+_shelf": lambda p: _reaching(_facing(p) ^ 1, 3),
    "snow": lambda p: column(16, 0, int(p["layers"]) * 2 - 2) if p["layers"] != "1" else (),
    "farmland|(dirt|grass)_path": column(16, 0, 15),
    "soul_sand|mud": column(16, 0, 14),
    "cactus|honey_block": column(14, 0, 15),
    r"(\w+_)?cake": column(14, 0, 8),
    "repeater|comparator": column(16, 0, 2),
    "lily_pad": column(14, 0, 2),
    "enchanting_table": column(16, 0, 12),
    "end_portal_frame": lambda p: column(16, 0, 13) + (column(8, 13) if p["eye"] == "true" else ()),
    "daylight_detector": column(16, 0, 6),
    "stonecutter": column(16, 0, 9),
    "(soul_)?campfire": column(16, 0, 7),
    r"(calibrated_)?sculk_(sensor|shrieker)": column(16, 0, 8),
    "lectern": column(16, 0, 2) + column(8, 2, 14),
    "brewing_stand": column(14, 0, 2) + column(2, 0, 14),
    r"(\w+_)?cauldron": column(16, 3, 4) + _walls(3),
    "composter": column(16, 0, 2) + _walls(0),
    "hopper": lambda p: column(16, 10, 11) + _walls(10) + column(4, 0 if p["facing"] == "down" else 4, 10),
    "scaffolding": column(16, 14),
    "(flowering_)?azalea": column(16, 8) + column(4),
    r"(\w+_)?anvil": lambda p: column(12, 0, 4) + _reaching(_facing(p), 16, column(10, 10)),
    "dragon_egg|decorated_pot|sniffer_egg": column(14),
    r"(\w+_)?chain": lambda p: _rod(AXES.index("xyz".index(p.get("axis", "y"))), 4),
    r"end_rod|(\w+_)?lightning_rod": lambda p: _rod(_facing(p), 4),
    r"(soul_|(\w+_)?copper_)?lantern": lambda p: column(6, int(p["hanging"] == "true"), 9),
    r"(\w+_)?candle|sea_pickle": column(4, 0, 6),
    r"turtle_egg|pitcher_crop|dried_ghast|(\w+_)?copper_golem_statue": column(10, 0, 7),
    r"amethyst_cluster|\w+_amethyst_bud": lambda p: _rod(_facing(p) ^ 1, 10, 5),
    "conduit|cocoa": column(6, 5, 11),
    "big_dripleaf": column(16, 11, 15),
    "chorus_plant": column(10, 3, 13),
    "bamboo|pointed_dripstone": column(6),
    "grindstone": _grindstone,
    "bell": _bell,
}


@cache
def _shape_of(name: str) -> Shape | Callable[[Properties], Shape]:
    if not name.startswith("potted_") and _NO_COLLISION.fullmatch(name):
        return ()
    return next((shape for pattern, shape in _SHAPES.items() if re.fullmatch(pattern, name)), CUBE)


def collision_shape(name: str, properties: Properties) -> Shape:
    shape = _shape_of(name)
    return shape(properties) if callable(shape) else shape


def support_shape(name: str, properties: Properties) -> Shape:
    """What other blocks can hold on to, which is nearly always what a player bumps into."""
    if name.endswith("_leaves"):
        return ()
    if name in ("soul_sand", "mud"):
        return CUBE
    if name == "snow":
        return column(16, 0, int(properties["layers"]) * 2)
    if name.endswith("_hanging_sign") and "_wall_" not in name:
        return column(10)
    return collision_shape(name, properties)


@cache
def faces(shape: Shape) -> tuple[int, ...]:
    """For each direction, the part of that face of the cell that the shape covers, as 256 bits."""
    covered = [0] * 6
    for direction in ALL:
        axis = AXES[direction]
        u, v = (each for each in range(3) if each != axis)
        for cuboid in shape:
            if cuboid[axis + 3] >= 16 if direction & 1 else cuboid[axis] <= 0:
                row = (1 << min(cuboid[u + 3], 16)) - (1 << cuboid[u])
                covered[direction] |= sum(row << 16 * at for at in range(cuboid[v], min(cuboid[v + 3], 16)))
    return tuple(covered)


FULL_FACE = faces(CUBE)[UP]
CENTRE = faces(column(2))[UP]
RIM = faces(_walls(0))[UP]
