"""Which items and enchantments each version has, and what it calls them. Names have no namespace."""

import json
from functools import cache
from importlib.resources import files
from typing import Literal

Kind = Literal["items", "enchantments"]

_RENAMES: dict[Kind, tuple[tuple[int, str, str], ...]] = {
    "items": (
        (1800, "cactus_green", "green_dye"),
        (1800, "dandelion_yellow", "yellow_dye"),
        (1800, "rose_red", "red_dye"),
        (1802, "sign", "oak_sign"),
        (1802, "stone_slab", "smooth_stone_slab"),
        (2509, "zombie_pigman_spawn_egg", "zombified_piglin_spawn_egg"),
        (2680, "grass_path", "dirt_path"),
        *(
            (3447, f"pottery_shard_{x}", f"{x}_pottery_sherd")
            for x in ("archer", "arms_up", "prize", "skull")
        ),
        (3692, "grass", "short_grass"),
        (3800, "scute", "turtle_scute"),
        (4541, "chain", "iron_chain"),
    ),
    "enchantments": ((3803, "sweeping", "sweeping_edge"),),
}


@cache
def first_versions(kind: Kind) -> dict[str, int]:
    table = json.loads(files(__package__).joinpath("item_table.json").read_bytes())[kind]
    return {name: int(version) for version, names in table.items() for name in names.split()}


def name_at(kind: Kind, name: str, source: int, target: int) -> str | None:
    """What `target` calls it, or None if `target` is older and is not known to have it."""
    for version, old, new in _RENAMES[kind]:
        if source < version <= target and name == old:
            return new
        if target < version <= source and name in (old, new):
            return old if name == new else None
    return name if target >= source or first_versions(kind).get(name, source) <= target else None
