"""WorldEdit 7.3 and 7.4: every command answers at once, but a load finishes after its reply."""

import re
import time
from pathlib import Path

from mcmason.sandbox.game import Game
from mcmason.sandbox.plugin import settings
from mcmason.sandbox.plugin.base import Command, Plugin
from mcmason.sandbox.plugin.commands import SHARED
from mcmason.sandbox.plugin.edits import Edit
from mcmason.sandbox.plugin.messages import RefusalError, bad_argument, stressed
from mcmason.sandbox.plugin.schematic import UnreadableError, read_root

_FIRST_GAME_WITH_7_4 = 4671
_SAFE_NAME = re.compile(r"[A-Za-z0-9_ ./-]+\.[A-Za-z0-9]+")


def _clear_clipboard(plugin: Plugin, words: list[str]) -> list[str]:
    plugin.session.clipboard = None
    return ["Clipboard cleared."]


class WorldEdit(Plugin):
    name = "WorldEdit"
    config_file = "config.yml"
    commands = SHARED | {"/pos": settings.both_corners, "clearclipboard": _clear_clipboard}
    effects_on = ("lighting", "neighbors", "update")
    effects_off = ("validation", "entity_ai", "events")
    v_pastes_void = True
    clamps_pos1 = False

    def __init__(self, game: Game, server_folder: Path) -> None:
        super().__init__(game, server_folder)
        self.version = "7.4.0" if game.data_version >= _FIRST_GAME_WITH_7_4 else "7.3.19"
        self.leaks = False
        """Whether what a load says turns up in the reply to the plugin's next command, or is lost."""
        self._loads: list[tuple[float, str, Path]] = []

    def run(self, command: Command, words: list[str]) -> str:
        return self.answer(command, words)

    def tick(self, hurry: bool = False) -> str:
        now = time.monotonic()
        due = sorted((each for each in self._loads if hurry or each[0] <= now), key=lambda each: each[0])
        self._loads = [each for each in self._loads if each not in due]
        said = "".join([self._finish_load(name, path) for _, name, path in due])
        return said if self.leaks else ""

    def close(self) -> None:
        self._loads.clear()

    def load(self, name: str) -> list[str]:
        is_old = self.version.startswith("7.3")
        file = f"{name}.schem" if is_old and "." not in name else name
        path = self.schematics / file
        if not is_old and not path.is_file():
            raise bad_argument("filename", "schematic filename")
        if not _SAFE_NAME.fullmatch(file):
            raise RefusalError(f"Filename '{name}' invalid: Invalid characters or extension missing")
        if self._escapes(file):
            raise RefusalError(f"File '{name}' resolution error: Path is outside allowable root")
        if not path.is_file():
            raise RefusalError(f"Schematic {name} does not exist!")
        try:
            read_root(path)
        except UnreadableError:
            raise RefusalError("Unknown schematic format: sponge.") from None
        self._loads.append((time.monotonic() + self.delay, name, path))
        return []

    def submit(self, edit: Edit | None, failing: bool) -> int:
        count, limit = edit.count if edit else 0, self.session.limit
        too_many = 0 <= limit < count
        if edit:
            self.write(edit.first(limit if too_many else count // 2) if too_many or failing else edit)
        if too_many:
            raise RefusalError(f"Max blocks changed in an operation reached ({limit}).")
        if failing:
            raise RefusalError("Please report this error: [See console]")
        return count

    def counted(self, count: int, pasted: bool) -> list[str]:
        if pasted:
            return [f"{count} blocks affected", "0 biomes affected", "0 entities affected"]
        return [f"Operation completed ({count} blocks affected)."]

    def _escapes(self, file: str) -> bool:
        """A link on the way counts as leaving the folder."""
        plugin_folder = self.schematics.parent.resolve()
        path = plugin_folder / self.schematics.name / file
        return file.startswith("/") or path.resolve() != path

    def _finish_load(self, name: str, path: Path) -> str:
        try:
            self.read_into_clipboard(path, strict_v3=False)
        except UnreadableError as error:
            return f"§cFailed to load schematic: {error}\n"
        self.game.log.write(f"Rcon loaded {path.resolve()}", thread="WorldEdit Task Executor - 0")
        return f"§d{stressed(name)} loaded. Paste it with //paste\n"
