"""server.properties."""

from pathlib import Path

import javaproperties

from mcmason.sandbox.versions import PAUSE_WHEN_EMPTY, Flavor


def _text(folder: Path) -> str:
    path = folder / "server.properties"
    return path.read_text("utf-8", "surrogateescape") if path.is_file() else ""


def read_properties(folder: Path) -> dict[str, str]:
    return dict(javaproperties.loads(_text(folder)))


def write_properties(
    folder: Path, flavor: Flavor, data_version: int, required: dict[str, str]
) -> dict[str, str]:
    """Set `required`, add missing defaults and keep all else, comments included. Returns the result."""
    defaults = {
        "broadcast-rcon-to-ops": "true",
        "level-type": "minecraft:flat",
        "max-players": "20",
        "online-mode": "true",
        "pause-when-empty-seconds": "-1" if flavor == "paper" else "60",
        "server-ip": "127.0.0.1",
        "view-distance": "10",
    }
    if data_version < PAUSE_WHEN_EMPTY:
        del defaults["pause-when-empty-seconds"]
    properties = javaproperties.PropertiesFile.loads(_text(folder) or "#Minecraft server properties\n")
    for key, value in (defaults | dict(properties) | required).items():
        if properties.get(key) != value:
            properties[key] = value
    draft = folder / "server.properties_new"
    draft.write_text(properties.dumps(), "utf-8", "surrogateescape")
    draft.replace(folder / "server.properties")
    return dict(properties)


def whole_number(properties: dict[str, str], key: str, default: int) -> int:
    try:
        return int(properties.get(key, ""))
    except ValueError:
        return default
