"""Make schematics/cottage.schem, the build that the demo places. The same bytes come out on every run.

Usage: python scripts/make_example.py [OUT]

x runs east, z south and y up. Layer 0 is the ground, and the front door faces south.
"""

import sys
import zlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from nbtlib import parse_nbt

from mcmason.blocks import AIR, data_version_of, format_state, parse_state, registry, short_name
from mcmason.formats import write_sponge
from mcmason.volume import UNSET, BlockEntity, Position, Volume

GAME = data_version_of("1.21.11")
WIDTH, HEIGHT, LENGTH = 17, 14, 15

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
LEFT_OF = {"north": "west", "west": "south", "south": "east", "east": "north"}
OPPOSITE = {side: LEFT_OF[left] for side, left in LEFT_OF.items()}

STONES = ("cobblestone", "stone_bricks", "andesite", "cobblestone", "mossy_cobblestone")
PLASTER = "white_terracotta"
FLOWERS = ("poppy", "cornflower", "oxeye_daisy", "allium", "dandelion", "azure_bluet")
WHOLE_BLOCKS = ("_log", "_planks", "bricks", "hay_block", PLASTER, *STONES)

CHEST = """{Items: [
    {Slot: 0b, id: "minecraft:bread", count: 12},
    {Slot: 1b, id: "minecraft:apple", count: 5},
    {Slot: 4b, id: "minecraft:torch", count: 32},
    {Slot: 13b, id: "minecraft:iron_pickaxe", count: 1}]}"""
SIGN = """{is_waxed: 1b,
    front_text: {messages: ["", "Mason's", "Cottage", ""], color: "black", has_glowing_text: 0b},
    back_text: {messages: ["", "", "", ""], color: "black", has_glowing_text: 0b}}"""

Span = int | tuple[int, int]


class Model:
    def __init__(self) -> None:
        self.states: dict[Position, str] = {}
        self.block_entities: dict[Position, BlockEntity] = {}

    def put(self, x: Span, y: Span, z: Span, *choices: str) -> None:
        """Fill a box. Several `choices` are scattered over it."""
        for position in cells(x, y, z):
            choice = choices[zlib.crc32(repr(position[::-1]).encode()) % len(choices)]
            self.states[position] = registry(GAME).complete(choice)

    def put_in_air(self, x: Span, y: Span, z: Span, *choices: str) -> None:
        for position in cells(x, y, z):
            if self.at(position) == AIR:
                self.put(*position, *choices)

    def put_tall(self, x: int, y: int, z: int, name: str, **properties: str) -> None:
        for rise, half in enumerate(("lower", "upper")):
            self.put(x, y + rise, z, format_state(name, properties | {"half": half}))

    def put_with_data(self, position: Position, state: str, kind: str, snbt: str) -> None:
        self.put(*position, state)
        self.block_entities[position] = BlockEntity(f"minecraft:{kind}", parse_nbt(snbt), GAME)

    def at(self, position: Position) -> str:
        return self.states.get(position, AIR)

    def beside(self, position: Position, side: str) -> str:
        (x, y, z), (dx, dz) = position, STEPS[side]
        return self.at((x + dx, y, z + dz))

    def volume(self) -> Volume:
        palette = (UNSET, *sorted({AIR, *self.states.values()}))
        indices = np.full((HEIGHT, LENGTH, WIDTH), palette.index(AIR), np.uint16)
        for (x, y, z), state in self.states.items():
            indices[y, z, x] = palette.index(state)
        return Volume((0, 0, 0), palette, indices, GAME, self.block_entities)


def cells(*spans: Span) -> Iterator[Position]:
    xs, ys, zs = ([span] if isinstance(span, int) else range(span[0], span[1] + 1) for span in spans)
    return product(xs, ys, zs)


def lay_ground(model: Model) -> None:
    model.put((0, WIDTH - 1), 0, (0, LENGTH - 1), "grass_block")
    model.put((5, 7), 0, (12, 14), "cobblestone", "coarse_dirt", "andesite", "mossy_cobblestone")


def raise_walls(model: Model) -> None:
    model.put((2, 10), 1, (2, 8), *STONES)
    model.put((3, 9), 1, (3, 7), "oak_planks")
    model.put((2, 10), 2, (2, 8), *STONES)
    model.put((2, 10), (3, 6), (2, 8), PLASTER)
    model.put((3, 9), (2, 6), (3, 7), "air")
    for x, z in product((2, 10), range(3, 8)):
        model.put(x, (7, 9 - abs(z - 5)), z, PLASTER)
    for x, z in product((3, 9), (2, 8)):
        model.put(x, (3, 4), z, "glass_pane")
    model.put((5, 7), (3, 4), 2, "glass_pane")
    model.put(10, (3, 4), (4, 6), "glass_pane")
    model.put(10, (6, 7), 5, "glass_pane")
    model.put((5, 7), (2, 4), 8, "stripped_spruce_log")
    model.put(6, 1, 8, "stone_bricks")
    model.put_tall(6, 2, 8, "oak_door", facing="north")


def raise_frame(model: Model) -> None:
    """The timbers stand one block proud of the walls, which gives the house its shadows."""
    for z in (1, 9):
        model.put((1, 11), 5, z, "spruce_log[axis=x]")
    for x in (1, 11):
        model.put(x, 5, (1, 9), "spruce_log[axis=z]")
        model.put(x, 1, (2, 8), f"stone_brick_stairs[facing={'east' if x == 1 else 'west'}]")
        model.put(x, 4, 2, "spruce_stairs[facing=north,half=top]")
        model.put(x, 4, 8, "spruce_stairs[facing=south,half=top]")
    model.put((2, 10), 1, 1, "stone_brick_stairs[facing=south]")
    for x, z in (*product((1, 11), (1, 9)), (4, 1), (8, 1)):
        model.put(x, 1, z, "stone_bricks")
        model.put(x, (2, 4), z, "stripped_spruce_log")
        model.put(x, 5, z, "spruce_log")
    model.put(6, 6, (3, 7), "stripped_spruce_log[axis=z]")


def add_porch(model: Model) -> None:
    model.put((4, 8), 1, (9, 11), "spruce_planks")
    model.put((5, 7), 1, 12, "stone_brick_stairs[facing=north]")
    for x in (4, 8):
        model.put(x, 1, (9, 11), "stone_bricks")
        model.put(x, (2, 4), 11, "stripped_spruce_log")
        model.put(x, 5, 11, "spruce_log")
        model.put(x, 5, 10, "spruce_log[axis=z]")
        model.put(x, 2, (9, 10), "spruce_fence")
    model.put((5, 7), 5, 11, "spruce_log[axis=x]")
    model.put((5, 7), 6, 11, PLASTER)
    model.put(6, (6, 7), 11, "stripped_spruce_log")
    model.put(6, 7, 8, PLASTER)
    model.put(5, 4, 11, "spruce_stairs[facing=west,half=top]")
    model.put(7, 4, 11, "spruce_stairs[facing=east,half=top]")
    for x in (2, 10):
        model.put(x, 4, 9, "lantern[hanging=true]")
    model.put(6, 6, 12, "lantern[hanging=true]")
    model.put_with_data((7, 3, 9), "oak_wall_sign[facing=south]", "sign", SIGN)


def add_roof(model: Model) -> None:
    """Two gables that cross. Each column takes whichever of them is higher there."""
    for x, z in product(range(13), range(13)):
        main = 10 - abs(z - 5) if z <= 10 else 0
        porch = 8 - abs(x - 6) if 3 <= x <= 9 and z > 5 else 0
        if main and main >= porch:
            facing = "north" if z > 5 else "south" if z < 5 else None
            roof_column(model, (x, main, z), facing, is_verge=x in (0, 12))
        elif porch:
            facing = "west" if x > 6 else "east" if x < 6 else None
            roof_column(model, (x, porch, z), facing, is_verge=z == 12)
    model.put(0, 10, 5, "spruce_stairs[facing=west]")
    model.put(12, 10, 5, "spruce_stairs[facing=east]")
    model.put(6, 8, 12, "spruce_stairs[facing=south]")
    model.put(12, 8, 5, "lantern[hanging=true]")


def roof_column(model: Model, top: Position, facing: str | None, is_verge: bool) -> None:
    """`facing` is uphill, or None on a ridge."""
    (x, y, z), material = top, "spruce" if is_verge else "deepslate_tile"
    if facing is None:
        model.put(x, y, z, f"{material}_slab")
        model.put_in_air(x, y - 1, z, "spruce_planks")
        return
    model.put(x, y, z, f"{material}_stairs[facing={facing}]")
    if is_verge and y > 5:
        model.put(x, y - 1, z, f"spruce_stairs[facing={OPPOSITE[facing]},half=top]")


def add_chimney(model: Model) -> None:
    model.put((1, 2), 1, (4, 6), *STONES)
    model.put((1, 2), (2, 4), (4, 6), "bricks")
    model.put((1, 2), (5, 11), 5, "bricks")
    model.put(1, 5, 4, "brick_stairs[facing=south]")
    model.put(1, 5, 6, "brick_stairs[facing=north]")
    model.put((1, 2), 12, 5, "stone_bricks")
    model.put((1, 2), 13, 5, "flower_pot")  # chimney pots
    model.put(2, 2, 5, "campfire[facing=east]")
    model.put(2, 3, 5, "brick_stairs[facing=west,half=top]")


def furnish(model: Model) -> None:
    model.put(9, 2, 3, "red_bed[facing=north,part=head]")
    model.put(9, 2, 4, "red_bed[facing=north,part=foot]")
    model.put_with_data((8, 2, 3), "chest[facing=south]", "chest", CHEST)
    model.put(3, 2, 3, "crafting_table")
    model.put(4, (2, 4), 3, "bookshelf")
    model.put(3, 2, 7, "cauldron")
    model.put(9, 2, 7, "oak_slab[type=top]")
    model.put(9, 3, 7, "potted_red_tulip")
    model.put(8, 2, 7, "oak_stairs[facing=west]")
    model.put((5, 7), 2, (4, 6), "red_carpet")
    model.put(6, 2, 5, "white_carpet")
    model.put(6, 5, 5, "lantern[hanging=true]")


def plant_tree(model: Model) -> None:
    model.put(14, (1, 8), 2, "cherry_log")
    for y, reach in ((6, 2), (7, 5), (8, 5), (9, 4), (10, 1)):
        for dx, dz in product(range(-2, 3), repeat=2):
            if dx * dx + dz * dz <= reach:
                model.put_in_air(14 + dx, y, 2 + dz, "cherry_leaves[persistent=true]")


def plant_garden(model: Model) -> None:
    model.put((0, 3), 1, 14, "oak_fence")
    model.put(0, 1, (11, 13), "oak_fence")
    model.put((9, 16), 1, 14, "oak_fence")
    model.put(16, 1, (6, 13), "oak_fence")
    for x in (3, 9):
        model.put(x, 2, 14, "lantern")
    for x in (2, 9):
        model.put((x, x + 1), 1, 9, "flowering_azalea_leaves[persistent=true]")
    model.put(15, 1, (7, 8), "hay_block")
    model.put(15, 2, 7, "hay_block")
    model.put(14, 1, 12, "pumpkin")
    model.put_tall(1, 1, 11, "rose_bush")
    model.put_tall(13, 1, 5, "lilac")
    model.put_tall(12, 1, 11, "peony")
    model.put_in_air((1, 3), 1, (10, 13), *FLOWERS, "air", "short_grass")
    model.put_in_air((9, 11), 1, (10, 13), *FLOWERS, "air", "short_grass")
    model.put_in_air((12, 15), 1, (0, 13), "short_grass", "poppy", "oxeye_daisy", "short_grass", *["air"] * 7)


def settle(model: Model) -> None:
    """Give each block the state that the game would work out from its neighbours."""
    for position, state in list(model.states.items()):
        (name, properties), (x, y, z) = parse_state(state), position
        if name.endswith("_stairs"):
            worked_out = {"shape": stair_shape(model, position)}
        elif name.endswith(("_fence", "_pane")):
            worked_out = {side: str(joins(name, model.beside(position, side))).lower() for side in STEPS}
        elif name.endswith("_leaves"):
            worked_out = {"distance": str(leaf_distance(model, position))}
        else:
            worked_out = {}
        model.states[position] = format_state(name, {**properties, **worked_out})
        covered = short_name(model.at((x, y + 1, z))).endswith((*WHOLE_BLOCKS, "_stairs", "pumpkin"))
        if name == "minecraft:grass_block" and covered:
            model.put(x, y, z, "dirt")


def joins(name: str, neighbour: str) -> bool:
    return short_name(neighbour).endswith((name[name.rindex("_") :], *WHOLE_BLOCKS))


def stair_shape(model: Model, position: Position) -> str:
    own = parse_state(model.at(position))[1]

    def facing_of(side: str) -> str | None:
        name, properties = parse_state(model.beside(position, side))
        return (
            properties["facing"] if name.endswith("_stairs") and properties["half"] == own["half"] else None
        )

    facing = own["facing"]
    turns = {LEFT_OF[facing]: "left", OPPOSITE[LEFT_OF[facing]]: "right"}
    behind, ahead = facing_of(facing), facing_of(OPPOSITE[facing])
    if behind in turns and facing_of(OPPOSITE[behind]) != facing:
        return f"outer_{turns[behind]}"
    if ahead in turns and facing_of(ahead) != facing:
        return f"inner_{turns[ahead]}"
    return "straight"


def leaf_distance(model: Model, leaf: Position) -> int:
    """Steps through leaves to the nearest log, which the game counts up to 7."""
    reached = {leaf}
    for distance in range(1, 7):
        around = {
            (x + dx, y + dy, z + dz)
            for x, y, z in reached
            for dx, dy, dz in product((-1, 0, 1), repeat=3)
            if abs(dx) + abs(dy) + abs(dz) == 1
        }
        if any(short_name(model.at(each)).endswith("_log") for each in around):
            return distance
        reached = {each for each in around if short_name(model.at(each)).endswith("_leaves")}
    return 7


def cottage() -> Volume:
    model = Model()
    stages = (lay_ground, raise_walls, raise_frame, add_porch, add_roof, add_chimney, furnish)
    for stage in (*stages, plant_tree, plant_garden, settle):
        stage(model)
    return model.volume()


if __name__ == "__main__":
    out = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "schematics" / "cottage.schem"
    write_sponge(cottage(), out)
    print(f"Wrote {out}")
