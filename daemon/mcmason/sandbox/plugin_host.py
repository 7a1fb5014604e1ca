"""What the server knows of a plugin, and how it loads one."""

import importlib
from pathlib import Path
from typing import Literal, Protocol

from mcmason.sandbox.game import Game

PluginName = Literal["worldedit", "fawe"]


class Plugin(Protocol):
    def handle(self, line: str, sender: str) -> str | None:
        """The reply to a raw command line, or None to leave it to the game."""

    def keep_house(self) -> None:
        """Do the background work that is due."""

    def close(self) -> None: ...


def load_plugin(name: PluginName, game: Game, server_folder: Path) -> Plugin:
    """Imported only when asked for, as most servers run none."""
    plugin: Plugin = importlib.import_module("mcmason.sandbox.plugin").load(name, game, server_folder)
    return plugin
