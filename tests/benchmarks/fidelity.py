"""The share of the corpus's cells that land exactly, by server version and placer."""

from collections import Counter

from mcmason import Mason, Placement
from tests.benchmarks.rig import schematics, server, table
from tests.corpus import CORPUS

_RUNS = [
    *((game, "fill", None) for game in ("1.16.5", "1.18.2")),
    *((game, placer, None) for game in ("1.20.4", "1.21.4", "1.21.11") for placer in ("fill", "template")),
    ("1.20.4", "worldedit", "worldedit"),
    ("1.21.11", "worldedit", "fawe"),
]
_MOST_CELLS = 300_000
"""The sandbox's physics is too slow for more."""


def landing():
    entries = schematics(lambda entry: entry["size"][0] * entry["size"][1] * entry["size"][2] <= _MOST_CELLS)
    rows = []
    for game, placer, plugin in _RUNS:
        changed, inexact = 0, Counter()
        with server(game=game, plugin=plugin) as remote, Mason(remote.folder) as mason:
            for number, entry in enumerate(entries):
                where = Placement(at=(number * 256 + 8, 4 if game < "1.18" else -60, 8), unknown="skip")
                built = mason.build(
                    CORPUS / entry["path"],
                    where,
                    name=str(number),
                    placer=placer,
                    allow_commands=True,
                    drop_data=True,
                )
                assert built.error is None or built.error.type == "not_verified", built
                changed += built.changed
                inexact.update({"changed by the game itself": built.drift})
                inexact.update(built.faults.reasons)
                inexact.update(built.conflicts.reasons)
        reasons = "; ".join(f"{count:,} {why}" for why, count in inexact.most_common() if count)
        rows.append((game, plugin or placer, changed, f"{1 - inexact.total() / changed:.2%}", reasons))
    table(("Server", "Placer", f"Cells written, {len(entries)} files", "Exact", "The others"), *rows)
