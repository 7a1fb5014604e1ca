"""Failures that are particular to schematic files."""

from mcmason.errors import InputError

SUPPORTED = "mcmason reads .schem, .schematic, .litematic and structure .nbt files from Java Edition."


class IncompleteFileError(InputError):
    """The file is empty or cut short. It may still be on its way, so a watcher can keep waiting."""


class UnusableError(InputError):
    """Raised where the file's name is not known: the message is a predicate, such as "is a folder"."""


def too_old(what: str, hint: str) -> UnusableError:
    return UnusableError(f"is {what} from before Minecraft 1.13, which is not supported", hint)
