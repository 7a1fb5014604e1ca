"""The types of entity in each version, with their sizes and the names that replies use."""

from functools import cache

_ADDED = {
    0: """area_effect_cloud armor_stand arrow bat bee blaze boat cat cave_spider chicken cod cow
        creeper dolphin donkey dragon_fireball drowned elder_guardian end_crystal ender_dragon
        enderman endermite evoker evoker_fangs experience_orb eye_of_ender falling_block
        firework_rocket fox ghast giant guardian hoglin horse husk illusioner iron_golem item
        item_frame fireball leash_knot lightning_bolt llama llama_spit magma_cube minecart
        chest_minecart command_block_minecart furnace_minecart hopper_minecart spawner_minecart
        tnt_minecart mule mooshroom ocelot painting panda parrot phantom pig piglin piglin_brute
        pillager polar_bear tnt pufferfish rabbit ravager salmon sheep shulker shulker_bullet
        silverfish skeleton skeleton_horse slime small_fireball snow_golem snowball spectral_arrow
        spider squid stray strider egg ender_pearl experience_bottle potion trident trader_llama
        tropical_fish turtle vex villager vindicator wandering_trader witch wither wither_skeleton
        wither_skull wolf zoglin zombie zombie_horse zombie_villager zombified_piglin player
        fishing_bobber""",
    2724: "axolotl glow_item_frame glow_squid goat marker",
    3105: "allay chest_boat frog tadpole warden",
    3218: "camel",
    3337: "block_display interaction item_display sniffer text_display",
    3698: "breeze wind_charge",
    3837: "armadillo bogged breeze_wind_charge ominous_item_spawner",
    4080: """creaking bamboo_raft bamboo_chest_raft acacia_boat acacia_chest_boat birch_boat
        birch_chest_boat cherry_boat cherry_chest_boat dark_oak_boat dark_oak_chest_boat jungle_boat
        jungle_chest_boat mangrove_boat mangrove_chest_boat oak_boat oak_chest_boat pale_oak_boat
        pale_oak_chest_boat spruce_boat spruce_chest_boat""",
    4325: "lingering_potion splash_potion",
    4435: "happy_ghast",
    4554: "copper_golem mannequin",
    4671: "camel_husk nautilus parched zombie_nautilus",
}
_REMOVED = {"boat": 4080, "chest_boat": 4080, "potion": 4325}
_CARGO = ("chest", "command_block", "furnace", "hopper", "spawner", "tnt")
_SIZES = {
    "armor_stand": (0.5, 1.975),
    "minecart": (0.98, 0.7),
    "boat": (1.375, 0.5625),
    "_display": (0.0, 0.0),
    ":marker": (0.0, 0.0),
    ":item": (0.25, 0.25),
    "arrow": (0.5, 0.5),
}
_SIZE_OF_A_PLAYER = (0.6, 1.8)

PLAYER = "minecraft:player"
NEVER_SPAWNED = (PLAYER, "minecraft:fishing_bobber")


@cache
def entity_kinds(data_version: int) -> frozenset[str]:
    names = (name for since, added in _ADDED.items() if since <= data_version for name in added.split())
    return frozenset(f"minecraft:{name}" for name in names if data_version < _REMOVED.get(name, 1 << 31))


def size_of(kind: str) -> tuple[float, float]:
    """Width and height. Mobs are all taken to be as large as a player."""
    return next((size for ending, size in _SIZES.items() if kind.endswith(ending)), _SIZE_OF_A_PLAYER)


def english_name(identifier: str) -> str:
    name = identifier.rpartition(":")[2]
    cargo = name.removesuffix("_minecart")
    title = cargo.replace("_", " ").title().replace("Tnt", "TNT")
    return f"Minecart with {title}" if cargo != name and cargo in _CARGO else title
