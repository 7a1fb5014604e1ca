"""How block entities were saved before 1.21.5, as changes to today's fields."""

from mcmason.sandbox.contents.fields import (
    COLORS,
    Field,
    compound,
    flag,
    ints,
    list_of,
    number,
    one_of,
    record,
    string,
    unless_empty,
    with_default,
)
from mcmason.sandbox.contents.items import SLOT_COUNTS, slots
from mcmason.sandbox.contents.json_text import json_text
from mcmason.sandbox.contents.older_items import item_field, json_era_components
from mcmason.sandbox.contents.signs import sign_side
from mcmason.sandbox.nbt.tags import Short, Tag
from mcmason.sandbox.versions import (
    COMPONENTS,
    FURNACE_RENAMES,
    LOCK_PREDICATES,
    NAMED_EFFECTS,
    TWO_SIDED_SIGNS,
    WRAPPED_SPAWN_DATA,
)

_GLOWING_SIGNS = 2724
_POTS_HOLD_ITEMS = 3698
_XYZ = record(X=number(int, 0), Y=number(int, 0), Z=number(int, 0))
_owner_record = record(Name=string(), Id=ints(4), Properties=unless_empty(compound))

_Fields = dict[str, Field]


def _owner(tag: Tag) -> Tag:
    return _owner_record({"Name": tag} if isinstance(tag, str) else tag)


# Until which version, today's keys that did not exist, and the fields in their place.
_REPLACED: list[tuple[int, tuple[str, ...], _Fields]] = [
    (LOCK_PREDICATES, ("lock",), {"Lock": unless_empty(string())}),
    (
        FURNACE_RENAMES,
        ("cooking_time_spent", "cooking_total_time", "lit_time_remaining", "lit_total_time"),
        dict.fromkeys(("BurnTime", "CookTime", "CookTimeTotal"), number(Short, 0)),
    ),
    (COMPONENTS, ("components",), {}),
    (COMPONENTS, ("patterns",), {"Patterns": unless_empty(list_of(compound))}),
    (COMPONENTS, ("profile", "custom_name"), {"SkullOwner": _owner}),
    (COMPONENTS, ("bees", "flower_pos"), {"Bees": with_default(list_of(compound), []), "FlowerPos": _XYZ}),
    (COMPONENTS, ("exit_portal",), {"ExitPortal": _XYZ}),
    (
        NAMED_EFFECTS,
        ("primary_effect", "secondary_effect"),
        dict.fromkeys(("Primary", "Secondary"), number(int, -1)),
    ),
    (_POTS_HOLD_ITEMS, ("placement_priority", "selection_priority"), {}),
    (
        WRAPPED_SPAWN_DATA,
        ("SpawnData", "SpawnPotentials"),
        {
            "SpawnData": with_default(compound, {"id": "minecraft:pig"}),
            "SpawnPotentials": list_of(record("Entity", Entity=compound, Weight=number(int, 1))),
        },
    ),
]


def older_fields(kind: str, modern: _Fields, data_version: int) -> _Fields:
    item, text = item_field(data_version), json_text(data_version)
    fields = modern | {"components": json_era_components}
    fields |= dict.fromkeys(fields.keys() & {"item", "Book", "RecordItem"}, item)
    fields |= dict.fromkeys(fields.keys() & {"CustomName", "custom_name", "LastOutput"}, text)
    fields.pop("strict", None)
    if "Items" in fields:
        stacks = slots(SLOT_COUNTS[kind], item)
        fields["Items"] = unless_empty(stacks) if kind == "shulker_box" else stacks
    if kind == "decorated_pot" and data_version < _POTS_HOLD_ITEMS:
        return {"sherds": fields["sherds"]}
    if kind.endswith("sign"):
        if data_version < TWO_SIDED_SIGNS:
            return _one_sided_sign(text, data_version)
        fields |= dict.fromkeys(("front_text", "back_text"), sign_side(text, text('""')))
    for until, keys, replacements in _REPLACED:
        if data_version < until and keys[0] in fields:
            fields = {key: field for key, field in fields.items() if key not in keys} | replacements
    return fields


def _one_sided_sign(text: Field, data_version: int) -> _Fields:
    fields = {f"Text{line}": with_default(text, text('""')) for line in range(1, 5)}
    fields["Color"] = one_of(COLORS, "black")
    return fields | {"GlowingText": flag(False)} if data_version >= _GLOWING_SIGNS else fields
