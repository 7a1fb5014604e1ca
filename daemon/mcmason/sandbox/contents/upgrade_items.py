"""What the game's data fixers do to item stacks from an older version."""

import re
from collections.abc import Callable

from mcmason.sandbox.contents.item_tags import components_of_tag
from mcmason.sandbox.contents.text import TEXT_AS_NBT, text_from_json
from mcmason.sandbox.nbt.tags import Byte, Compound, Float, Tag, child, compounds
from mcmason.sandbox.reader import namespaced
from mcmason.sandbox.versions import COMPONENTS

_SHERDS = 3447
_SHORT_ATTRIBUTES = 4055
_MODEL_DATA_LISTS = 4175
_TOOLTIP_DISPLAY = 4307

UpgradeEntity = Callable[[Compound], Compound]

_RENAMES = {
    1800: {"cactus_green": "green_dye", "rose_red": "red_dye", "dandelion_yellow": "yellow_dye"},
    1802: {"stone_slab": "smooth_stone_slab", "sign": "oak_sign"},
    2509: {"zombie_pigman_spawn_egg": "zombified_piglin_spawn_egg"},
    2680: {"grass_path": "dirt_path"},
    3692: {"grass": "short_grass"},
    3800: {"scute": "turtle_scute"},
    4541: {"chain": "iron_chain"},
}
_ATTRIBUTE_PREFIX = re.compile(r"(?<=:)(generic|player|zombie|horse)\.")
# These were records with a `show_in_tooltip` flag, and are now just their one other field.
_UNWRAPPED = {
    "minecraft:enchantments": "levels",
    "minecraft:stored_enchantments": "levels",
    "minecraft:attribute_modifiers": "modifiers",
    "minecraft:dyed_color": "rgb",
    "minecraft:can_break": "predicates",
    "minecraft:can_place_on": "predicates",
}
_ADDITIONAL_TOOLTIPS = [
    f"minecraft:{name}"
    for name in """banner_patterns bees block_entity_data block_state bundle_contents charged_projectiles
    container container_loot firework_explosion fireworks instrument map_id pot_decorations potion_contents
    written_book_content""".split()  # noqa: SIM905
]


def item_name(name: str, source: int, target: int) -> str:
    name = namespaced(name).removeprefix("minecraft:")
    for version, names in _RENAMES.items():
        if source < version <= target:
            name = names.get(name, name)
    return namespaced(name.replace("_pottery_shard", "_pottery_sherd") if target >= _SHERDS else name)


def upgrade_item(stack: Compound, source: int, target: int, upgrade_entity: UpgradeEntity) -> Compound:
    if not child(stack, "id", str):
        return stack
    stack = stack | {"id": item_name(stack["id"], source, target)}
    if target < COMPONENTS:
        return _with_upgraded_contents(stack, source, target, upgrade_entity)
    components = child(stack, "components", dict)
    if source < COMPONENTS and isinstance(stack.get("Count"), int):
        if stack["Count"] <= 0:
            return {}
        stack["count"] = int(stack.pop("Count"))
        components = components_of_tag(stack["id"], child(stack, "tag", dict))
    return stack | {"components": upgrade_components(components, source, target, upgrade_entity)}


def _with_upgraded_contents(
    stack: Compound, source: int, target: int, upgrade_entity: UpgradeEntity
) -> Compound:
    """The stacks in a shulker box's `tag` are renamed like any others."""
    held = child(stack.get("tag"), "BlockEntityTag", dict)
    if "Items" not in held:
        return stack
    items = [upgrade_item(each, source, target, upgrade_entity) for each in compounds(held, "Items")]
    return stack | {"tag": stack["tag"] | {"BlockEntityTag": held | {"Items": items}}}


def upgrade_components(old: Compound, source: int, target: int, upgrade_entity: UpgradeEntity) -> Compound:
    def upgraded(stack: Compound) -> Compound:
        return upgrade_item(stack, source, target, upgrade_entity)

    new = dict(old)
    for key in old.keys() & {"minecraft:bundle_contents", "minecraft:charged_projectiles"}:
        new[key] = [upgraded(each) for each in compounds(old, key)]
    if contents := compounds(old, key := "minecraft:container"):
        new[key] = [each | {"item": upgraded(child(each, "item", dict))} for each in contents]
    if entity := child(old, key := "minecraft:block_entity_data", dict):
        new[key] = upgrade_entity(entity)
    if source < _MODEL_DATA_LISTS <= target and isinstance(
        old.get(key := "minecraft:custom_model_data"), int
    ):
        new[key] = {"floats": [Float(old[key])]}
    if source < TEXT_AS_NBT <= target:
        _upgrade_text(new)
    attributes = child(new, key := "minecraft:attribute_modifiers", dict)
    if attributes and source < _SHORT_ATTRIBUTES <= target:
        modifiers = [
            each | {"type": _ATTRIBUTE_PREFIX.sub("", namespaced(child(each, "type", str)))}
            for each in compounds(attributes, "modifiers")
        ]
        new[key] = attributes | {"modifiers": modifiers}
    if source < _TOOLTIP_DISPLAY <= target:
        _gather_tooltip_flags(new)
    return new


def _upgrade_text(components: Compound) -> None:
    for key in components.keys() & {"minecraft:custom_name", "minecraft:item_name"}:
        components[key] = text_from_json(components[key])
    if lore := child(components, key := "minecraft:lore", list):
        components[key] = [text_from_json(each) for each in lore]
    if book := child(components, key := "minecraft:written_book_content", dict):
        components[key] = book | {"pages": [_page(each) for each in child(book, "pages", list)]}


def _page(page: Tag) -> Compound:
    versions = page if isinstance(page, dict) else {"raw": page}
    return {key: text_from_json(value) for key, value in versions.items()}


def _gather_tooltip_flags(components: Compound) -> None:
    hidden = []
    for key, value in components.items():
        if isinstance(value, dict) and key != "minecraft:custom_data":
            if value.get("show_in_tooltip") == 0:
                hidden.append(key)
            rest = {name: each for name, each in value.items() if name != "show_in_tooltip"}
            components[key] = rest.get(_UNWRAPPED.get(key), rest)
    if components.pop("minecraft:hide_additional_tooltip", None) is not None:
        hidden += [key for key in _ADDITIONAL_TOOLTIPS if key in components]
    display: Compound = {"hidden_components": hidden} if hidden else {}
    if components.pop("minecraft:hide_tooltip", None) is not None:
        display["hide_tooltip"] = Byte(1)
    if display:
        components["minecraft:tooltip_display"] = display
