"""Write the item table from the npm package minecraft-data (MIT, PrismarineJS).

    npm pack minecraft-data && tar xzf minecraft-data-*.tgz
    python scripts/make_item_table.py package

For items and for enchantments, it lists the names that first appear at each DataVersion.
"""

import json
import sys
from pathlib import Path

from mcmason.blocks import releases

TABLE = Path(__file__).parent.parent / "daemon/mcmason/blocks/item_table.json"


def additions(data: Path, kind: str) -> dict[int, str]:
    folders = json.loads((data / "dataPaths.json").read_text())["pc"]
    added: dict[int, str] = {}
    seen: set[str] = set()
    for version, release in releases().items():
        if folder := folders.get(release, {}).get(kind):
            names = {each["name"] for each in json.loads((data / folder / f"{kind}.json").read_text())}
            if names - seen:
                added[version] = " ".join(sorted(names - seen))
            seen |= names
    return added


def main(package: Path) -> None:
    table = {kind: additions(package / "minecraft-data/data", kind) for kind in ("items", "enchantments")}
    TABLE.write_text(json.dumps(table, indent=0) + "\n")
    print(f"Written to {TABLE}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
