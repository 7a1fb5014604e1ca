"""A cursor over a command's text, and the errors a command can end in."""

import re

from mcmason.sandbox.versions import DEFAULT_GAME

_IDENTIFIER = re.compile(r"[a-z0-9_:/.-]*")
_VALID_IDENTIFIER = re.compile(r"(?:[a-z0-9_.-]*:)?[a-z0-9_/.-]*")
_UNQUOTED = re.compile(r"[A-Za-z0-9_.+-]*")
_NUMBER = re.compile(r"[0-9.-]*")
_SPACES = re.compile(r"\s*")


class CommandError(Exception):
    """A failure, in the game's words. One found while parsing has the `cursor` to point at."""

    def __init__(self, message: str, cursor: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.cursor = cursor


class IncompleteError(CommandError):
    """The command is unknown or stops short. Its wording depends on the version."""

    def __init__(self, cursor: int) -> None:
        super().__init__("", cursor)


def not_modelled(what: str, cursor: int) -> CommandError:
    """For what the game would accept: better to say so than to pretend that it worked or was wrong."""
    return CommandError(f"The sandbox does not model {what}", cursor)


def namespaced(name: str) -> str:
    namespace, _, path = name.rpartition(":")
    return f"{namespace or 'minecraft'}:{path}"


class Reader:
    __slots__ = ("at", "data_version", "text")

    def __init__(self, text: str, data_version: int = DEFAULT_GAME) -> None:
        self.text = text
        self.data_version = data_version
        self.at = 0

    @property
    def done(self) -> bool:
        return self.at >= len(self.text)

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> str:
        """Consume what `pattern` matches here, which may be nothing."""
        found = pattern.match(self.text, self.at)
        if found is None:
            return ""
        self.at = found.end()
        return found[0]

    def skip(self, character: str) -> bool:
        found = self.text.startswith(character, self.at)
        self.at += found
        return found

    def skip_spaces(self) -> None:
        self.take(_SPACES)

    def expect(self, character: str) -> None:
        if not self.skip(character):
            raise CommandError(f"Expected '{character}'", self.at)

    def incorrect(self) -> CommandError:
        return CommandError("Incorrect argument for command", self.at)

    def more(self) -> bool:
        """Step to the next argument, if there is one."""
        if self.done:
            return False
        if self.text[self.at] != " ":
            raise CommandError("Expected whitespace to end one argument, but found trailing data", self.at)
        if self.at + 1 == len(self.text):
            raise self.incorrect()
        self.at += 1
        return True

    def next(self) -> "Reader":
        """Step to an argument that must be there."""
        if not self.more():
            raise IncompleteError(self.at)
        return self

    def word(self) -> str:
        """The text up to the next space, without consuming it."""
        end = self.text.find(" ", self.at)
        return self.text[self.at : end if end >= 0 else None]

    def literal(self, *choices: str) -> str:
        word = self.word()
        if word not in choices:
            raise self.incorrect()
        self.at += len(word)
        return word

    def identifier(self) -> str:
        start, name = self.at, self.take(_IDENTIFIER)
        if not _VALID_IDENTIFIER.fullmatch(name):
            raise CommandError("Invalid ID", start)
        return namespaced(name)

    def integer(self) -> int:
        start, digits = self.at, self.take(_NUMBER)
        if not digits:
            raise CommandError("Expected integer", start)
        if not digits.removeprefix("-").isdigit() or not -(2**31) <= int(digits) < 2**31:
            raise CommandError(f"Invalid integer '{digits}'", start)
        return int(digits)

    def decimal(self, kind: str = "double") -> float:
        start, digits = self.at, self.take(_NUMBER)
        try:
            return float(digits)
        except ValueError:
            raise CommandError(
                f"Invalid {kind} '{digits}'" if digits else f"Expected {kind}", start
            ) from None

    def string(self) -> str:
        """A bare or quoted string. Unlike in SNBT, only the quote and the backslash can be escaped."""
        quote = self.peek()
        if quote not in ('"', "'"):
            return self.take(_UNQUOTED)
        self.at += 1
        characters = []
        while not self.skip(quote):
            escaped = self.skip("\\")
            if self.done:
                raise CommandError("Unclosed quoted string", self.at)
            if escaped and self.peek() not in (quote, "\\"):
                raise CommandError(f"Invalid escape sequence '\\{self.peek()}' in quoted string", self.at)
            characters.append(self.peek())
            self.at += 1
        return "".join(characters)
