"""Telling what the game changes by itself from what someone, or something, got wrong."""

import re
from enum import IntEnum
from functools import lru_cache

from mcmason.blocks import AIRS, parse_state, short_name


class Relation(IntEnum):
    SAME = 0
    DRIFT = 1
    DIFFERENT = 2


_GROWING = ("age", "stage", "leaves", "berries", "moisture", "hatch", "hydration", "honey_level", "level")
_REDSTONE = ("power", "powered", "locked", "triggered", "enabled", "open", "extended", "attached")
_SHAPED = ("distance", "bottom", "shape", "in_wall", "snowy", "instrument", "signal_fire", "thickness")
_WORKING = (
    *("has_bottle_0", "has_bottle_1", "has_bottle_2", "crafting", "sculk_sensor_phase", "shrieking"),
    *("occupied", "tilt", "bloom", "trial_spawner_state", "vault_state", "creaking_heart_state"),
)
_ANY_BLOCK = frozenset((*_GROWING, *_REDSTONE, *_SHAPED, *_WORKING))
# The same key is a builder's choice on one block and the game's on another.
_SOME_BLOCKS = {
    "lit": re.compile(r"furnace|smoker|redstone|bulb"),
    "type": re.compile(r"chest"),
    **dict.fromkeys(("north", "east", "south", "west", "up"), re.compile(r"^(?!.*mushroom)")),
}
_CHOSEN = {("light", "level")}

_TIPS = ("kelp", "cave_vines", "weeping_vines", "twisting_vines")
_BECOMES = {
    "air": {"snow", "flowing"},
    "flowing": {"air", "water", "lava"},
    "snow": {"air"},
    "grass_block": {"dirt"},
    "mycelium": {"dirt"},
    "dirt": {"grass_block", "mycelium"},
    "farmland": {"dirt"},
    "dirt_path": {"dirt"},
    "grass_path": {"dirt"},
    "crimson_nylium": {"netherrack"},
    "warped_nylium": {"netherrack"},
    "water": {"ice", "bubble_column"},
    "bubble_column": {"water"},
    "ice": {"water"},
    "mud": {"clay"},
    "sponge": {"wet_sponge"},
    "wet_sponge": {"sponge"},
    "fire": {"air"},
    "cauldron": {"water_cauldron", "powder_snow_cauldron", "lava_cauldron"},
    "open_eyeblossom": {"closed_eyeblossom"},
    "closed_eyeblossom": {"open_eyeblossom"},
    **{tip: {f"{tip}_plant"} for tip in _TIPS},
    **{f"{tip}_plant": {tip} for tip in _TIPS},
}
_AGES = ("exposed_", "weathered_", "oxidized_")


@lru_cache(maxsize=1 << 16)
def relation(was: str, now: str) -> Relation:
    """How `now` stands to `was`. The three kinds of air are one; properties that `was` omits are free."""
    if was in AIRS and now in AIRS:
        return Relation.SAME
    old_name, new_name = short_name(was), short_name(now)
    old, new = parse_state(was)[1], parse_state(now)[1]
    changed = [key for key, value in old.items() if new.get(key) != value]
    if old_name == new_name and not changed:
        return Relation.SAME
    if old_name == new_name or _ages_into(old_name, new_name):
        drifts = all(_moves_by_itself(old_name, key) for key in changed)
    else:
        drifts = _kind(now) in _BECOMES.get(_kind(was), ())
    return Relation.DRIFT if drifts else Relation.DIFFERENT


def _moves_by_itself(name: str, key: str) -> bool:
    if key in _SOME_BLOCKS:
        return bool(_SOME_BLOCKS[key].search(name))
    return key in _ANY_BLOCK and (name, key) not in _CHOSEN


def _kind(state: str) -> str:
    name = "air" if state in AIRS else short_name(state)
    return "flowing" if name in ("water", "lava") and "level=0" not in state else name


def _ages_into(old: str, new: str) -> bool:
    if (new == f"dead_{old}" and "coral" in old) or old == f"{new}_powder":
        return True
    (old_age, old_base), (new_age, new_base) = _copper(old), _copper(new)
    return old_base == new_base and new_age > old_age


def _copper(name: str) -> tuple[int, str]:
    for age, prefix in enumerate(_AGES, 1):
        if name.startswith(prefix):
            return age, name.removeprefix(prefix)
    return 0, "copper" if name == "copper_block" else name
