"""What a player can build by name: the watched folder's files, and the drafts."""

import re
from pathlib import Path

from mcmason.errors import InputError
from mcmason.service.front import FrontMason
from mcmason.service.loaded import Loaded
from mcmason.service.names import listed
from mcmason.service.source_files import source_files
from mcmason.service.sources import DRAFT

_POSITION = re.compile(r"\s*@[^@/]*\d[^@/]*$")


def shelf(mason: FrontMason) -> dict[str, Path | str]:
    """Sources by name. A draft that has a file's name is `draft:NAME`."""
    root, found = mason.settings.folder.expanduser().absolute(), dict[str, Path | str]()
    for path in source_files(root):
        found.setdefault(_POSITION.sub("", path.relative_to(root).with_suffix("").as_posix()), path)
    for name in mason.workshop.journal.designs.draft_revisions():
        found[DRAFT + name if name in found else name] = DRAFT + name
    return found


def take(mason: FrontMason, wanted: str) -> tuple[str, Loaded]:
    """The text is only ever compared with the shelf's names, so it cannot be a path."""
    sources = shelf(mason)
    spellings = {name.casefold(): name for name in sources}
    spellings |= {each.casefold(): name for name, each in sources.items() if isinstance(each, str)}
    name = wanted if wanted in sources else spellings.get(wanted.casefold())
    if name is None:
        hint = f"There are: {listed(sources)}." if sources else "Put a schematic in the watched folder."
        raise InputError(f"Nothing to build is called {wanted[:60]!r}.", hint)
    return name.removeprefix(DRAFT), mason.find(sources[name])
