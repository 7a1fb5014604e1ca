"""Small schematics of each format, as tags that a test can change before it reads them."""

import gzip

from nbtlib import ByteArray, Compound, Int, IntArray, List, Short, String, parse_nbt

from mcmason.formats import read_schematic
from mcmason.nbt import dumps
from tests.nbt.samples import packed_longs, state_tag

AIR, STONE, VOID = "minecraft:air", "minecraft:stone", "minecraft:structure_void"
CHEST = "minecraft:chest[facing=east,type=single]"
ITEMS = parse_nbt('{Items: [{Slot: 0b, id: "minecraft:apple", count: 3}], CustomName: "\U0001f600"}')


def read(root):
    return read_schematic(gzip.compress(dumps(root), 1), "house.schem")


def xyz(position):
    return Compound(zip("xyz", map(Int, position), strict=True))


def sponge(version):
    """2 by 1 by 2: stone, a chest along x, then void and air along z."""
    root = Compound(Version=Int(version), Width=Short(2), Height=Short(1), Length=Short(2))
    root["Offset"] = IntArray([7, 8, 9])
    palette = Compound(
        {"stone": Int(0), "minecraft:chest[type=single,facing=east]": Int(300), VOID: Int(2), AIR: Int(3)}
    )
    data = ByteArray([0, -84, 2, 2, 3])
    chest = Compound(Pos=IntArray([1, 0, 0]), Id=String("chest"))
    if version > 1:
        root["DataVersion"] = Int(3465)
    if version == 3:
        chests = List([Compound(chest, Data=Compound(ITEMS | xyz((50, 60, 70))))])
        root["Blocks"] = Compound(Palette=palette, Data=data, BlockEntities=chests)
        return Compound(Schematic=root)
    root.update(Palette=palette, BlockData=data)
    root["Metadata"] = Compound(WEOffsetX=Int(-1), WEOffsetY=Int(-2), WEOffsetZ=Int(-3))
    if version == 1:
        chest["ContentVersion"] = Int(1)
    root["TileEntities" if version == 1 else "BlockEntities"] = List([Compound(chest | ITEMS)])
    return root


def region(position, size, states, chests=()):
    palette = list(dict.fromkeys([AIR, *states]))
    bits = max(2, (len(palette) - 1).bit_length())
    return Compound(
        Position=xyz(position),
        Size=xyz(size),
        BlockStatePalette=List[Compound](map(state_tag, palette)),
        BlockStates=packed_longs([palette.index(state) for state in states], bits, spanning=True),
        TileEntities=List[Compound](Compound(ITEMS | xyz(at)) for at in chests),
    )


def litematic(*regions):
    regions = regions or [region((0, 0, 0), (2, 1, 2), [STONE, CHEST, VOID, AIR], [(1, 0, 0)])]
    named = Compound({f"part {9 - number}": each for number, each in enumerate(regions)})
    return Compound(Version=Int(6), MinecraftDataVersion=Int(3465), Regions=named)


def structure():
    blocks = [
        Compound(pos=List[Int](position), state=Int(state))
        for state, position in enumerate([(0, 0, 0), (1, 0, 0), (1, 0, 1)])
    ]
    blocks[1]["nbt"] = Compound(ITEMS, id=String("minecraft:chest"))
    return Compound(
        DataVersion=Int(3465),
        size=List[Int]([2, 1, 2]),
        palette=List[Compound](map(state_tag, [STONE, CHEST, AIR])),
        blocks=List(blocks),
    )


SAMPLES = {
    "sponge1": lambda: sponge(1),
    "sponge2": lambda: sponge(2),
    "sponge3": lambda: sponge(3),
    "litematic": litematic,
    "structure": structure,
}
"""All hold the same blocks."""
