"""The commands that both plugins have, by their registered names: a player's `//paste` is `/paste`."""

from functools import partial

from mcmason.sandbox.plugin import editing, settings
from mcmason.sandbox.plugin.base import Command, Plugin
from mcmason.sandbox.plugin.messages import not_modelled


def unmodelled(plugin: Plugin, words: list[str]) -> list[str]:
    """For names that the plugin takes over, where a careless slash would reach the game otherwise."""
    raise not_modelled(f"this command of {plugin.name}")


def _schematic(plugin: Plugin, words: list[str]) -> list[str]:
    if len(words) != 2 or words[0] != "load":
        raise not_modelled("//schem, other than `load` with a name")
    return plugin.load(words[1])


def _about(plugin: Plugin, words: list[str]) -> list[str]:
    if words != ["version"]:
        raise not_modelled("/worldedit, other than `version`")
    return [f"{plugin.name}{' version ' if plugin.name == 'WorldEdit' else '-'}{plugin.version}"]


SHARED: dict[str, Command] = {
    "/fill": unmodelled,
    "/limit": settings.limit,
    "/paste": editing.paste,
    "/perf": settings.perf,
    "/pos1": partial(settings.corner, 1),
    "/pos2": partial(settings.corner, 2),
    "/sel": settings.deselect,
    "/set": editing.set_blocks,
    "/size": settings.size,
    "/world": settings.world,
    **dict.fromkeys(("clearhistory", "/clearhistory"), settings.clear_history),
    **dict.fromkeys(("gmask", "/gmask"), settings.global_mask),
    **dict.fromkeys(("schem", "/schem", "schematic", "/schematic"), _schematic),
    **dict.fromkeys(("undo", "/undo"), editing.undo),
    **dict.fromkeys(("we", "worldedit"), _about),
}
