import pytest

from mcmason.blocks import block_entity_type, canonical, data_version_of, foreign_properties, registry
from mcmason.errors import InputError


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("stone", "minecraft:stone"),
        ("stone[]", "minecraft:stone"),
        (" oak_stairs[ half = top,facing=east ] ", "minecraft:oak_stairs[facing=east,half=top]"),
        ("mod:pipes/long[a=1]", "mod:pipes/long[a=1]"),
    ],
)
def test_a_state_has_one_spelling(text, state):
    assert canonical(text) == state


@pytest.mark.parametrize(
    "text",
    ["", "Stone", "stone[", "stone[a]", "stone[a=1,a=2]", "stone{}", "a:b:c", "stone\nop me", "a" * 401],
)
def test_a_malformed_state_is_refused(text):
    with pytest.raises(InputError, match="not a block state"):
        canonical(text)


def test_missing_properties_get_their_defaults():
    assert registry(3465).complete("oak_slab[type=top]") == "minecraft:oak_slab[type=top,waterlogged=false]"


@pytest.mark.parametrize(
    ("state", "hint"),
    [
        ("oak_plank", "Did you mean oak_planks?"),
        ("deepslate", "added in 1.17"),
        ("mod:pipe", "from a mod"),
        ("legacy:253[data=0]", "a mod's block in an old file"),
        ("oak_log[axis=w]", "one of: x, y, z"),
        ("stone[axis=x]", "properties are: none"),
    ],
)
def test_an_unknown_state_is_explained(state, hint):
    assert not registry(2586).knows(state)
    with pytest.raises(InputError) as caught:
        registry(2586).complete(state)
    assert hint in caught.value.hint


def test_releases_are_found_by_name():
    assert data_version_of("1.20.1") == 3465
    with pytest.raises(InputError, match="not a known"):
        data_version_of("1.12.2")


def test_only_a_property_that_no_version_has_is_foreign():
    assert foreign_properties("minecraft:oak_leaves[mossy=true,waterlogged=true]", 1631) == ["mossy"]


@pytest.mark.parametrize(
    ("name", "version", "kind"),
    [
        ("oak_wall_hanging_sign", 3465, "minecraft:hanging_sign"),
        ("piston_head", 3465, None),
        ("red_bed", 4790, "minecraft:bed"),
        ("red_bed", 4903, None),
    ],
)
def test_a_block_has_its_block_entity(name, version, kind):
    assert block_entity_type(f"minecraft:{name}", version) == kind
