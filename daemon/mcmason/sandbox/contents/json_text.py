"""Text components before 1.21.5: JSON in a string, which the game parses and writes again its own way."""

import json
from typing import Any

from mcmason.sandbox.contents.fields import Field
from mcmason.sandbox.nbt.tags import Tag

_PLAIN_STRINGS = 3698
_CONTENTS = ("text", "translate", "keybind", "score", "selector", "nbt")
_KEPT = frozenset(
    """fallback with separator interpret source block entity storage color shadow_color bold italic underlined
    strikethrough obfuscated insertion font clickEvent hoverEvent""".split()  # noqa: SIM905
)


def json_text(data_version: int) -> Field:
    """Anything but a string that holds a JSON component is dropped."""

    def read(tag: Tag) -> str | None:
        try:
            component = _component(json.loads(tag, strict=False))
        except (TypeError, ValueError):
            return None
        written = _shortened(component) if data_version >= _PLAIN_STRINGS else component
        return json.dumps(written, ensure_ascii=False, separators=(",", ":"), sort_keys=True)

    return read


def _component(value: object) -> dict[str, Any]:
    if isinstance(value, str):
        return {"text": value}
    if isinstance(value, list) and value:
        first, *rest = map(_component, value)
        return first | {"extra": [*first.get("extra", ()), *rest]} if rest else first
    if not isinstance(value, dict) or not (kinds := [key for key in _CONTENTS if key in value]):
        raise ValueError("not a component")
    component = {key: each for key, each in value.items() if key == kinds[0] or key in _KEPT}
    if "extra" in value:
        if not isinstance(value["extra"], list) or not value["extra"]:
            raise ValueError("no extra components")
        component["extra"] = [_component(each) for each in value["extra"]]
    return component


def _shortened(component: dict[str, Any]) -> Any:
    if "extra" in component:
        return component | {"extra": [_shortened(each) for each in component["extra"]]}
    return component["text"] if component.keys() == {"text"} else component
