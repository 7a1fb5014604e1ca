"""FastAsyncWorldEdit: commands wait in one queue, and answer only in the server's log."""

import re
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mcmason.sandbox.game import Game
from mcmason.sandbox.plugin import settings
from mcmason.sandbox.plugin.base import Command, Plugin
from mcmason.sandbox.plugin.commands import SHARED, unmodelled
from mcmason.sandbox.plugin.edits import Edit
from mcmason.sandbox.plugin.messages import RefusalError
from mcmason.sandbox.plugin.schematic import UnreadableError

_COLOUR = re.compile("§.")
_THREAD = "AsyncNotifyKeyedQueue - 0"


def _clear_clipboard(plugin: Plugin, words: list[str]) -> list[str]:
    held, plugin.session.clipboard = plugin.session.clipboard, None
    return ["Clipboard cleared."] if held else []


class Fawe(Plugin):
    name = "FastAsyncWorldEdit"
    config_file = "worldedit-config.yml"
    commands = SHARED | {
        "/fast": settings.fast,
        "/gsmask": settings.global_source_mask,
        "/place": unmodelled,
        **dict.fromkeys(("clearclipboard", "/clearclipboard"), _clear_clipboard),
    }
    effects_on = ("lighting", "heightmaps", "history")
    effects_off = ("neighbors", "update", "validation", "entity_ai", "events")
    v_pastes_void = False
    clamps_pos1 = True
    version = "2.15.4"

    def __init__(self, game: Game, server_folder: Path) -> None:
        super().__init__(game, server_folder)
        self.flush_delay = 0.02
        """Seconds from an edit's message to its blocks, while the queue waits. It may be infinite."""
        self._queue: deque[tuple[float, Callable[[], None]]] = deque()

    def run(self, command: Command, words: list[str]) -> str:
        def answer_in_log() -> None:
            self._say(self.answer(command, words))

        if command is settings.size:
            answer_in_log()
        else:
            self._queue.append((time.monotonic() + self.delay, answer_in_log))
        return ""

    def tick(self, hurry: bool = False) -> str:
        while self._queue and (hurry or self._queue[0][0] <= time.monotonic()):
            self._queue.popleft()[1]()
        return ""

    def close(self) -> None:
        self._queue.clear()

    def load(self, name: str) -> list[str]:
        path = self.schematics / (name if "." in name else f"{name}.schem")
        if not path.is_file() or not path.resolve().is_relative_to(self.schematics.resolve()):
            raise RefusalError(f"Schematic {name} does not exist! (false|null|false)")
        try:
            self.read_into_clipboard(path, strict_v3=True)
        except UnreadableError as error:
            raise RefusalError(f"File could not be read or it does not exist: {error}") from None
        return [f"{name} loaded. Paste it with //paste"]

    def submit(self, edit: Edit | None, failing: bool) -> int:
        self._queue.appendleft((time.monotonic() + self.flush_delay, partial(self._flush, edit, failing)))
        return edit.count if edit else 0

    def counted(self, count: int, pasted: bool) -> list[str]:
        return [f"Operation completed ({count})."] if count and not pasted else []

    def _flush(self, edit: Edit | None, failing: bool) -> None:
        if edit:
            self.write(edit.first(edit.count // 2) if failing else edit, keep_history=not self.session.fast)
        if failing:
            self._say("Your WorldEdit action was cancelled: Low memory.")

    def _say(self, text: str) -> None:
        for line in _COLOUR.sub("", text).splitlines():
            self.game.log.write(line, thread=_THREAD)
