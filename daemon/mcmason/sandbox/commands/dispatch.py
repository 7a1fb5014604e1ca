"""From a command's text to its reply."""

from functools import partial

from mcmason.sandbox.commands import about, saving, tick_reports
from mcmason.sandbox.commands.biomes import parse_fillbiome
from mcmason.sandbox.commands.blocks import parse_fill, parse_setblock
from mcmason.sandbox.commands.data import parse_data
from mcmason.sandbox.commands.entities import parse_kill, parse_summon
from mcmason.sandbox.commands.execute import parse_execute
from mcmason.sandbox.commands.forceload import parse_forceload
from mcmason.sandbox.commands.place import parse_place
from mcmason.sandbox.commands.source import Action, Parser, Scheduler, Source
from mcmason.sandbox.game import Game
from mcmason.sandbox.reader import CommandError, IncompleteError, Reader
from mcmason.sandbox.versions import FILLBIOME_COMMAND, PLACE_COMMAND, TICK_COMMAND, VERSION_COMMAND

_ADDED_IN = {
    "fillbiome": FILLBIOME_COMMAND,
    "place": PLACE_COMMAND,
    "tick": TICK_COMMAND,
    "version": VERSION_COMMAND,
}
_CONTEXT_SHOWN = 10


def run_command(game: Game, command: str, sender: str, pretend: bool, later: Scheduler) -> str:
    """A command's messages, joined with nothing between them. A failure is text like any other."""
    overworld = game.dimensions["minecraft:overworld"]
    source = Source(game, sender, overworld, (0.0, float(overworld.terrain.surface), 0.0), [], pretend, later)
    reader = Reader(command.removeprefix("/"), game.data_version)
    try:
        action = _parse_command(reader, game)
        if reader.more():
            raise reader.incorrect()
        action(source)
    except CommandError as error:
        source.tell(_explained(error, reader.text, source))
    except RecursionError:
        source.tell("An unexpected error occurred trying to execute that command")
    return "".join(source.messages)


def _explained(error: CommandError, command: str, source: Source) -> str:
    message = error.message
    if isinstance(error, IncompleteError):
        message = f"Unknown or incomplete command{source.worded(', see', '. See')} below for error"
    if error.cursor is None:
        return message
    start = max(0, error.cursor - _CONTEXT_SHOWN)
    return f"{message}{'...' if start else ''}{command[start:]}<--[HERE]"


def _parse_command(reader: Reader, game: Game) -> Action:
    word = reader.word()
    name = word.removeprefix("minecraft:") if game.flavor == "paper" else word
    parser = _PARSERS.get(name)
    if game.flavor == "paper" and word == "version":
        parser = about.parse_paper_version
    elif game.flavor == "paper" and word == "mspt":
        parser = _plain(tick_reports.mspt)
    elif game.data_version < _ADDED_IN.get(name, 0):
        parser = None
    if parser is None:
        raise reader.incorrect() if reader.at else IncompleteError(0)
    reader.at += len(word)
    return parser(reader, game)


def _plain(action: Action) -> Parser:
    return lambda reader, game: action


_PARSERS: dict[str, Parser] = {
    "data": parse_data,
    "execute": partial(parse_execute, _parse_command),
    "fill": parse_fill,
    "fillbiome": parse_fillbiome,
    "forceload": parse_forceload,
    "gamerule": about.parse_gamerule,
    "kill": parse_kill,
    "list": _plain(about.list_players),
    "place": parse_place,
    "reload": _plain(about.reload),
    "save-all": saving.parse_save_all,
    "save-off": _plain(partial(saving.set_saving, False)),
    "save-on": _plain(partial(saving.set_saving, True)),
    "setblock": parse_setblock,
    "stop": _plain(saving.stop),
    "summon": parse_summon,
    "tick": tick_reports.parse_tick,
    "time": about.parse_time,
    "version": _plain(about.version),
}
