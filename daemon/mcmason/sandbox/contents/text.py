"""Text components, which are NBT from 1.21.5 and JSON in a string before."""

import json

from mcmason.sandbox.contents.fields import Field, compound, flag, number, read_record, string
from mcmason.sandbox.nbt.tags import Byte, Compound, Tag, narrowed

TEXT_AS_NBT = 4290

_CONTENTS = {
    "text": (),
    "translate": ("fallback", "with"),
    "keybind": (),
    "score": (),
    "selector": ("separator",),
    "nbt": ("interpret", "separator", "source", "block", "entity", "storage"),
    "sprite": ("atlas", "object"),
    "player": ("hat", "object"),
}
_STYLE: dict[str, Field] = {
    "color": lambda tag: (tag.upper() if tag.startswith("#") else tag) if isinstance(tag, str) else None,
    "shadow_color": number(int),
    **dict.fromkeys(("bold", "italic", "underlined", "strikethrough", "obfuscated"), flag()),
    "click_event": compound,
    "hover_event": compound,
    "insertion": string(),
    "font": string(),
}
_CLICK_KEYS = {
    "open_url": "url",
    "run_command": "command",
    "suggest_command": "command",
    "change_page": "page",
}


def text(tag: Tag) -> Tag:
    """A component in its shortest form, or None if it is not one. A string is literal, even if it is JSON."""
    if isinstance(tag, str):
        return tag
    if isinstance(tag, list) and tag:
        first, *rest = parts = [text(each) for each in tag]
        if None in parts or not rest:
            return None if rest else first
        first = {"text": first} if isinstance(first, str) else first
        return first | {"extra": [*first.get("extra", ()), *rest]}
    if not isinstance(tag, dict):
        return None
    kind = next((key for key in _CONTENTS if key in tag), None)
    if kind is None or (kind == "text" and not isinstance(tag[kind], str)):
        return None
    result = {key: tag[key] for key in (kind, *_CONTENTS[kind]) if key in tag} | read_record(_STYLE, tag)
    if "extra" in tag:
        result["extra"] = [text(each) for each in tag["extra"]] if isinstance(tag["extra"], list) else []
        if not result["extra"] or None in result["extra"]:
            return None
    return result["text"] if result.keys() == {"text"} else result


def text_from_json(tag: Tag) -> Tag:
    """What the upgrade makes of an old component. Text that is not JSON stays as it reads."""
    if not isinstance(tag, str):
        return tag
    try:
        parsed = json.loads(tag, strict=False)
    except ValueError:
        return tag
    if parsed is None:
        return ""
    return _from_json(parsed) if isinstance(parsed, str | list | dict) else tag


def _from_json(value: object) -> Tag:
    if isinstance(value, dict):
        return _renamed_events({key: _from_json(each) for key, each in value.items() if each is not None})
    if isinstance(value, list):
        return [_from_json(each) for each in value if each is not None]
    if isinstance(value, int):
        return Byte(value) if isinstance(value, bool) else narrowed(int, value)
    return value


def _renamed_events(component: Compound) -> Compound:
    if isinstance(click := component.pop("clickEvent", None), dict):
        action, value = str(click.get("action")), click.get("value", "")
        if action == "change_page":
            value = int(value) if str(value).isdecimal() else 1
        component["click_event"] = {"action": action, _CLICK_KEYS.get(action, "value"): value}
    if isinstance(hover := component.pop("hoverEvent", None), dict):
        action, contents = str(hover.get("action")), hover.get("contents", hover.get("value", ""))
        if action == "show_text" or not isinstance(contents, dict):
            contents = {"value": text(contents) or ""}
        component["hover_event"] = {"action": action} | contents
    return component
