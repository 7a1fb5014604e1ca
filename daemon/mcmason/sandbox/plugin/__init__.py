"""Stand-ins for WorldEdit and FastAsyncWorldEdit, as the console and RCON meet them on Paper."""

from pathlib import Path

from mcmason.sandbox.game import Game
from mcmason.sandbox.plugin.base import Plugin
from mcmason.sandbox.plugin.fawe import Fawe
from mcmason.sandbox.plugin.worldedit import WorldEdit

__all__ = ["Plugin", "load"]


def load(name: str, game: Game, server_folder: Path) -> Plugin:
    return Fawe(game, server_folder) if name == "fawe" else WorldEdit(game, server_folder)
