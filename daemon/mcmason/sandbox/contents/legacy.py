"""Numbers and abbreviations that older versions saved, and the names they have now."""

import uuid
from collections.abc import Mapping

from mcmason.sandbox.contents.fields import COLORS
from mcmason.sandbox.nbt.tags import Array, Compound, Tag, child, compounds

_EFFECTS = """speed slowness haste mining_fatigue strength instant_health instant_damage jump_boost nausea
    regeneration resistance fire_resistance water_breathing invisibility blindness night_vision hunger
    weakness poison wither health_boost absorption saturation glowing levitation luck unluck slow_falling
    conduit_power dolphins_grace bad_omen hero_of_the_village darkness""".split()  # noqa: SIM905
_PATTERNS = dict(
    pair.split("=")
    for pair in """b=base bl=square_bottom_left br=square_bottom_right tl=square_top_left tr=square_top_right
    bs=stripe_bottom ts=stripe_top ls=stripe_left rs=stripe_right cs=stripe_center ms=stripe_middle
    drs=stripe_downright dls=stripe_downleft ss=small_stripes cr=cross sc=straight_cross bt=triangle_bottom
    tt=triangle_top bts=triangles_bottom tts=triangles_top ld=diagonal_left rd=diagonal_up_right
    lud=diagonal_up_left rud=diagonal_right mc=circle mr=rhombus vh=half_vertical hh=half_horizontal
    vhr=half_vertical_right hhb=half_horizontal_bottom bo=border cbo=curly_border gra=gradient
    gru=gradient_up bri=bricks glb=globe cre=creeper sku=skull flo=flower moj=mojang pig=piglin""".split()  # noqa: SIM905
)


def renamed(data: Compound, names: Mapping[str, str]) -> Compound:
    return {names.get(key, key): value for key, value in data.items()}


def effect_name(number: Tag) -> str | None:
    return (
        f"minecraft:{_EFFECTS[number - 1]}"
        if isinstance(number, int) and 0 < number <= len(_EFFECTS)
        else None
    )


def color_name(number: int) -> str:
    return COLORS[number] if 0 <= number < len(COLORS) else "white"


def banner_layers(banner: Compound) -> list[Compound]:
    return [
        {"pattern": f"minecraft:{_PATTERNS[code]}", "color": color_name(child(layer, "Color", int))}
        for layer in compounds(banner, "Patterns")
        if (code := child(layer, "Pattern", str)) in _PATTERNS
    ]


def profile_of_owner(owner: Tag) -> Compound:
    name = owner if isinstance(owner, str) else child(owner, "Name", str)
    valid = len(name) <= 16 and all(" " < each < "\x7f" for each in name)
    profile: Compound = {"name": name} if valid else {}
    if isinstance(owner, dict) and (identity := _uuid(owner.get("Id"))):
        profile["id"] = identity
    properties = child(owner, "Properties", dict)
    listed = [
        {"name": key} | renamed(each, {"Value": "value", "Signature": "signature"})
        for key in properties
        for each in compounds(properties, key)
    ]
    return profile | {"properties": listed} if listed else profile


def _uuid(tag: Tag) -> Array | None:
    """Before 1.16 it was text."""
    if isinstance(tag, str):
        try:
            return Array(int, uuid.UUID(tag).bytes)
        except ValueError:
            return None
    return tag if isinstance(tag, Array) else None
