"""Item stacks as the game loads and saves them. The old `Count` and `tag` keys mean nothing here."""

from mcmason.sandbox.contents.fields import (
    COLORS,
    Field,
    compound,
    flag,
    identifier,
    ints,
    list_of,
    number,
    one_of,
    record,
    string,
    unless_empty,
)
from mcmason.sandbox.contents.text import text
from mcmason.sandbox.nbt.tags import Byte, Compound, Tag, child

_LARGEST_STACK = 99
SLOT_COUNTS = {
    **dict.fromkeys(("barrel", "chest", "shulker_box", "trapped_chest"), 27),
    **dict.fromkeys(("crafter", "dispenser", "dropper"), 9),
    **dict.fromkeys(("blast_furnace", "furnace", "shelf", "smoker"), 3),
    **dict.fromkeys(("brewing_stand", "hopper"), 5),
    "campfire": 4,
    "chiseled_bookshelf": 6,
}


def item(tag: Tag, readers: dict[str, Field] | None = None) -> Compound | None:
    name = identifier(tag.get("id")) if isinstance(tag, dict) else None
    if name is None or name == "minecraft:air" or not name.startswith("minecraft:"):
        return None
    count = _int(tag.get("count"))
    stack = {"id": name, "count": count if count and 1 <= count <= _LARGEST_STACK else 1}
    loaded = components(tag.get("components"), readers)
    return stack | {"components": loaded} if loaded else stack


def slots(size: int, item: Field = item) -> Field:
    """A container's `Items`: in slot order, the last stack for a slot winning. No `Slot` means 0."""

    def read(tag: Tag) -> list[Compound]:
        found = {}
        for each in tag if isinstance(tag, list) else ():
            if stack := item(each):
                found[(_int(each.get("Slot")) or 0) & 255] = stack
        return [{"Slot": Byte(slot)} | found[slot] for slot in sorted(found) if slot < size]

    return read


def components(tag: Tag, readers: dict[str, Field] | None = None) -> Compound:
    """Components without a reader here are kept as they were sent."""
    result = {}
    for key, value in (compound(tag) or {}).items():
        removed, name = key.startswith("!"), identifier(key.removeprefix("!"))
        if name is None or not name.startswith("minecraft:"):
            continue
        reader = None if removed else (readers or _COMPONENTS).get(name.removeprefix("minecraft:"))
        if (loaded := reader(value) if reader else value) is not None:
            result[f"!{name}" if removed else name] = loaded
    return result


def profile(tag: Tag) -> Tag:
    return _profile({"name": tag} if isinstance(tag, str) else tag)


def enchantment_levels(tag: Tag) -> Compound:
    levels = {identifier(key): _int(level) for key, level in (compound(tag) or {}).items()}
    return {name: level for name, level in levels.items() if name and level and 1 <= level <= 255}


def _filterable(field: Field) -> Field:
    full = record("raw", raw=field, filtered=field)
    return lambda tag: full(tag if isinstance(tag, dict) and "raw" in tag else {"raw": tag})


def _potion(tag: Tag) -> Tag:
    contents = {"potion": tag} if isinstance(tag, str) else compound(tag)
    if contents and (name := identifier(contents.get("potion"))):
        return contents | {"potion": name}
    return contents or None


def _container(item: Field) -> Field:
    slotted = list_of(record("slot", "item", slot=_int, item=item))

    def read(tag: Tag) -> list[Compound]:
        found = {each["slot"]: each for each in slotted(tag) or ()}
        return [found[slot] for slot in sorted(found)]

    return read


def _fireworks(tag: Tag) -> Compound:
    duration, explosions = _byte(child(tag, "flight_duration", int)), child(tag, "explosions", list)
    return {key: value for key, value in (("flight_duration", duration), ("explosions", explosions)) if value}


_int, _byte = number(int), number(Byte)
_profile = record(
    name=string(),
    id=ints(4),
    properties=unless_empty(
        list_of(record("name", "value", name=string(), value=string(), signature=string()))
    ),
    texture=identifier,
)
banner_patterns = unless_empty(
    list_of(
        record("pattern", "color", pattern=lambda tag: identifier(tag) or compound(tag), color=one_of(COLORS))
    )
)


def component_readers(item: Field, text: Field) -> dict[str, Field]:
    """A component that equals the item's default is not saved, hence `unless_empty`."""
    return {
        "banner_patterns": banner_patterns,
        "bundle_contents": unless_empty(list_of(item)),
        "charged_projectiles": unless_empty(list_of(item)),
        "container": unless_empty(_container(item)),
        "custom_name": text,
        "damage": unless_empty(_int),
        "dyed_color": _int,
        "enchantment_glint_override": flag(),
        "enchantments": unless_empty(enchantment_levels),
        "fireworks": _fireworks,
        "item_name": text,
        "lore": unless_empty(list_of(text)),
        "map_id": _int,
        "potion_contents": _potion,
        "profile": profile,
        "repair_cost": unless_empty(_int),
        "stored_enchantments": unless_empty(enchantment_levels),
        "unbreakable": record(),
        "writable_book_content": unless_empty(record(pages=unless_empty(list_of(_filterable(string()))))),
        "written_book_content": record(
            "title",
            "author",
            title=_filterable(string()),
            author=string(),
            generation=unless_empty(_int),
            pages=unless_empty(list_of(_filterable(text))),
            resolved=unless_empty(flag()),
        ),
    }


_COMPONENTS = component_readers(item, text)
