"""Text in commands, and what a player reads of it."""

import json
import re

from mcmason.sandbox.commands.selectors import read_selector
from mcmason.sandbox.commands.source import Source
from mcmason.sandbox.contents.json_text import json_text
from mcmason.sandbox.contents.text import TEXT_AS_NBT, text
from mcmason.sandbox.happenings import ILLEGAL_IN_CHAT, LONGEST_CHAT
from mcmason.sandbox.nbt.binary import java_chars
from mcmason.sandbox.nbt.snbt import read_value
from mcmason.sandbox.nbt.tags import Tag, child
from mcmason.sandbox.reader import CommandError, Reader
from mcmason.sandbox.versions import FOLDED_LISTS

_SELECTOR = re.compile("@[aeprs]")
_COLOUR = re.compile(
    "#[0-9A-Fa-f]{6}|black|gold|white|yellow|light_purple|dark_purple|(?:dark_)?(?:blue|green|aqua|red|gray)"
)


def read_component(reader: Reader) -> Tag:
    """JSON before 1.21.5, and SNBT from then on."""
    start = reader.at
    if reader.data_version >= TEXT_AS_NBT:
        component = text(read_value(reader))
    else:
        try:
            reader.at = json.JSONDecoder().raw_decode(reader.text, start)[1]
        except ValueError as error:
            raise CommandError(f"Invalid chat component: {error}", start) from None
        written = json_text(reader.data_version)(reader.text[start : reader.at])
        component = written and json.loads(written)
    if component is None or not _is_valid(component):
        raise CommandError("Invalid chat component: No matching codec found", start)
    return component


def shown(component: Tag, source: Source) -> str:
    if isinstance(component, str):
        return component
    if "selector" in component:
        own = _names(Reader(component["selector"], source.game.data_version), source)
    else:
        own = next((str(component[key]) for key in ("text", "translate", "keybind") if key in component), "")
    return own + "".join(shown(each, source) for each in component.get("extra", ()))


def read_message(reader: Reader) -> str:
    """The rest of the command."""
    message, reader.at = reader.text[reader.at :], len(reader.text)
    if (length := len(java_chars(message))) > LONGEST_CHAT and reader.data_version >= FOLDED_LISTS:
        raise CommandError(f"Chat message was too long ({length} > maximum {LONGEST_CHAT} characters)")
    return message


def spoken(message: str, source: Source) -> str:
    """Selectors in it become names, if the speaker may use them."""
    reader, parts = Reader(message, source.game.data_version), []
    while source.is_operator and (found := _SELECTOR.search(message, reader.at)):
        parts.append(message[reader.at : found.start()])
        reader.at = found.start()
        parts.append(_names(reader, source))
    return "".join(parts) + message[reader.at :]


def _names(reader: Reader, source: Source) -> str:
    return ", ".join(each.name for each in read_selector(reader).select(source))


def _is_valid(component: Tag) -> bool:
    if isinstance(component, str):
        return True
    click = child(component, "click_event", dict)
    return (
        bool(_COLOUR.fullmatch(str(component.get("color", "white"))))
        and (click.get("action") not in ("run_command", "suggest_command") or "command" in click)
        and not ILLEGAL_IN_CHAT.search(child(click, "command", str))
        and all(map(_is_valid, component.get("extra", ())))
    )
