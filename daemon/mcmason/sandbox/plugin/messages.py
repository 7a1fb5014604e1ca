"""How the plugins word and colour what they say."""

from mcmason.volume import Position


class RefusalError(Exception):
    """A command's failure, in the plugin's words."""


def bad_argument(name: str, acceptable: str, reason: str = "") -> RefusalError:
    because = f" ({reason})" if reason else ""
    return RefusalError(f"Invalid value for [{name}]{because}, acceptable values are {acceptable}")


def not_modelled(what: str) -> RefusalError:
    return RefusalError(f"The sandbox does not model {what}")


def stressed(value: object) -> str:
    """Colour changes inside a line too, so a plain search for the whole of it fails."""
    return f"§6{value}§d"


def vector(position: Position) -> str:
    return stressed("({}, {}, {})".format(*position))
