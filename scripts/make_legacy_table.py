"""Write the table of numeric ids from the npm package minecraft-data (MIT, PrismarineJS).

    npm pack minecraft-data && tar xzf minecraft-data-*.tgz
    python scripts/make_legacy_table.py package

It maps the ids of Minecraft 1.12 to the states and items of 1.13.2, and lists which blocks are whole
cubes, wood and rock, since shapes and instruments have to be worked out from those.
"""

import json
import sys
from pathlib import Path

from mcmason.blocks import format_state, parse_state, registry

TABLE = Path(__file__).parent.parent / "daemon/mcmason/blocks/legacy_table.json"
VERSION = 1631
WHOLE_CUBE = [[0, 0, 0, 1, 1, 1]]
LEVER, TRIPWIRE, BUTTONS, COMPARATORS = 69, 132, (77, 143), (149, 150)


def corrected(number: int, data: int, state: str) -> str:
    """Where the package differs from what the game does when it upgrades a world."""
    name, given = parse_state(state)
    properties = dict(given)
    if number == LEVER and properties["face"] != "wall":
        properties["facing"] = "west" if data & 7 in (0, 6) else "north"
    elif number in BUTTONS and properties["face"] != "wall":
        properties["facing"] = "north"
    elif number in COMPARATORS:
        properties["powered"] = str(data >= 8).lower()
    return registry(VERSION).complete(format_state(name, properties)).removeprefix("minecraft:")


def block_states(listed: dict[str, str]) -> dict[str, str]:
    states = {key: corrected(*map(int, key.split(":")), state) for key, state in listed.items()}
    for data in range(16):  # the game ignores the second bit
        states.setdefault(f"{TRIPWIRE}:{data}", states[f"{TRIPWIRE}:{data & ~2}"])
    return states


def main(package: Path) -> None:
    data = package / "minecraft-data/data"
    folders = json.loads((data / "dataPaths.json").read_text())["pc"]

    def listed(release: str, kind: str):
        return json.loads((data / folders[release][kind] / f"{kind}.json").read_text())

    legacy = json.loads((data / "pc/common/legacy.json").read_text())
    shapes, blocks = listed("1.13.2", "blockCollisionShapes"), listed("1.13.2", "blocks")
    table = {
        "block_numbers": {each["name"]: each["id"] for each in listed("1.12.2", "blocks")},
        "states": block_states(legacy["blocks"]),
        "item_numbers": {each["name"]: each["id"] for each in listed("1.12.2", "items")},
        "items": {key: name.removeprefix("minecraft:") for key, name in legacy["items"].items()},
        "durable": [each["id"] for each in listed("1.12.2", "items") if each.get("maxDurability")],
        "enchantments": {each["id"]: each["name"] for each in listed("1.12.2", "enchantments")},
        "cubes": [
            name
            for name, numbers in shapes["blocks"].items()
            if isinstance(numbers, int) and shapes["shapes"][str(numbers)] == WHOLE_CUBE
        ],
        "wood": [each["name"] for each in blocks if each.get("material") == "wood"],
        "rock": [each["name"] for each in blocks if each.get("material") == "rock"],
    }
    rows = (f'"{key}":{json.dumps(each, separators=(",", ":"))}' for key, each in table.items())
    TABLE.write_text("{" + ",\n".join(rows) + "}\n")
    print(f"{len(table['states'])} states written to {TABLE}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
