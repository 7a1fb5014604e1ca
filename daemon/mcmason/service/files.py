"""Calls that need no server: looking into schematics and into a world at rest."""

from collections import Counter
from pathlib import Path

from mcmason.blocks import AIRS, block_name, release_name
from mcmason.errors import InputError
from mcmason.formats import read_schematic, write_sponge
from mcmason.jobs.config import parse_position
from mcmason.plan import format_differs, with_true_version
from mcmason.server import dimension_id
from mcmason.service.difference import Difference, between_files
from mcmason.service.placement import warnings_of
from mcmason.service.reports import Capture, FileInfo
from mcmason.volume import Box, Position, Volume
from mcmason.world import BuiltinReader, WorldFolder

_MOST_CAPTURED_CELLS = 200_000_000
_LONGEST_SIDE = 65_535


def info(file: Path | str) -> FileInfo:
    schematic = read_schematic(Path(file))
    volume = schematic.volume
    counts, materials = volume.counts(), _materials(volume)
    return FileInfo(
        file=str(file),
        format=schematic.format,
        format_version=schematic.format_version,
        data_version=volume.data_version,
        game=release_name(volume.data_version),
        size=volume.box.size,
        cells=sum(counts.values()),
        blocks=materials.total(),
        block_entities=len(volume.block_entities),
        entities=schematic.entity_count,
        states=len(counts),
        materials=dict(materials.most_common()),
        warnings=warnings_of(schematic),
    )


def diff_files(first: Path | str, second: Path | str) -> Difference:
    """What `second` has missing, extra and wrong when `first` is taken as right."""
    return between_files(*(with_true_version(read_schematic(Path(each)).volume) for each in (first, second)))


def capture_world(
    world: Path | str,
    out: Path | str,
    start: Position | str,
    end: Position | str,
    dimension: str = "overworld",
) -> Capture:
    """Save a box of a world that no server is running, in that world's own version."""
    box = capture_box(Path(out), start, end)
    return save_capture(BuiltinReader(WorldFolder(Path(world))).read(dimension_id(dimension), box), Path(out))


def capture_box(out: Path, start: Position | str, end: Position | str) -> Box:
    box = Box.between(parse_position(start), parse_position(end))
    if out.suffix.lower() != ".schem":
        raise InputError(
            f"{out.name} does not end in .schem, the format that capture writes.", "Change the ending."
        )
    if not out.absolute().parent.is_dir():
        raise InputError(f"The folder {out.parent} does not exist.", "Create it, or save somewhere else.")
    if box.cell_count > _MOST_CAPTURED_CELLS or max(box.size) > _LONGEST_SIDE:
        raise InputError(
            f"The box {box} is too large: a capture has at most {_MOST_CAPTURED_CELLS:,} cells and {_LONGEST_SIDE:,} a side.",
            "Capture it in parts.",
        )
    return box


def save_capture(volume: Volume, out: Path) -> Capture:
    known = sum(volume.counts().values())
    if not known:
        raise InputError(
            f"The world has no finished chunk in the box {volume.box}.",
            "Check the corners and the dimension.",
        )
    unknown = volume.box.cell_count - known
    warnings = (
        [f"{unknown:,} cells lie in chunks that were never generated, and are saved as unset."]
        if unknown
        else []
    )
    if older := sum(format_differs(entity, volume.data_version) for entity in volume.block_entities.values()):
        warnings.append(f"{older} block entities come from chunks saved by an older game, and may not load.")
    write_sponge(volume.moved_to((0, 0, 0)), out)
    return Capture(
        file=str(out),
        size=volume.box.size,
        blocks=_materials(volume).total(),
        block_entities=len(volume.block_entities),
        unknown=unknown,
        data_version=volume.data_version,
        warnings=warnings,
    )


def _materials(volume: Volume) -> Counter[str]:
    materials: Counter[str] = Counter()
    for state, count in volume.counts().items():
        if state not in AIRS:
            materials[block_name(state)] += count
    return materials
