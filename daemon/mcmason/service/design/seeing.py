"""The design calls that only look."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mcmason import blueprint, inspect
from mcmason.errors import InputError
from mcmason.inspect.pictures.camera import DEFAULT_SIZE
from mcmason.jobs.config import parse_position
from mcmason.service import files
from mcmason.service.building import target_of
from mcmason.service.design import advice, comparing, pictures, site, texts
from mcmason.service.design.places import Spot
from mcmason.service.design.results import Blocks, Comparison, Lint, Rendering, Scores, Text
from mcmason.service.placement import Where
from mcmason.service.reports import FileInfo
from mcmason.service.sources import Source

if TYPE_CHECKING:
    from mcmason.service.mason import Mason


class Seeing:
    def __init__(self, mason: Mason) -> None:
        self._mason, self._finder, self._workshop = mason, mason._finder, mason._workshop

    def info(self, source: Source, *, within: str | None = None, flush: bool = True) -> FileInfo:
        """Size and materials."""
        result = files.info(self._finder.find(source, within, flush=flush))
        return result.model_copy(update={"file": str(source)}) if isinstance(source, str | Path) else result

    def view(
        self,
        source: Source,
        style: texts.Style = "runs",
        *,
        layers: str | None = None,
        seen_from: inspect.Side | None = None,
        shrink: int = 1,
        method: inspect.Method = "weighted",
        within: str | None = None,
        budget: int | None = None,
        start: int = 0,
        flush: bool = True,
    ) -> Text:
        """Blocks as text, at most `budget` characters of it. `layers` is like `y=64` or `z=3..5`."""
        volume, axis = texts.sliced(self._finder.find(source, within, flush=flush).volume, layers)
        if shrink != 1:
            volume = inspect.downsample(volume, shrink, method)
        return texts.listing(volume, style, axis, seen_from, budget, start)

    def entries(self, source: Source, *, budget: int | None = None, start: int = 0) -> Text:
        """A blueprint's entries, numbered as `patch` counts them."""
        return texts.entries(self._finder.find(source, flush=False), budget, start)

    def render(
        self,
        source: Source,
        *,
        bearing: float | None = None,
        elevation: float | None = None,
        top: bool = False,
        eye: Spot | None = None,
        camera: str | None = None,
        cut: str | None = None,
        colour: Literal["block", "operation"] = "block",
        against: Source | None = None,
        size: pictures.Size | None = None,
        within: str | None = None,
        flush: bool = True,
    ) -> Rendering:
        """By default the four corners and the south elevation, each of `size`, on one sheet.

        `bearing` is where it is seen from: 0 is north and 90 east. From `eye`, it is the way that is faced.
        With `against`, what that source has missing, extra and wrong is coloured.
        """
        angled, finder, plane = bearing is not None or elevation is not None, self._finder, texts.cut_of(cut)
        if top + (camera is not None) + (angled or eye is not None) > 1:
            raise InputError("Those views do not go together.", "Choose top, a camera, or a bearing or eye.")
        found = finder.find(source, within if against is None else None, flush=flush)
        volume, pair = found.volume, None
        if against is not None:
            pair = comparing.paired(finder, found, finder.find(against, flush=flush), within)
            volume = inspect.difference_view(*pair)[0]
        if camera is not None:
            cameras = [pictures.adjusted(pictures.camera_of(self._workshop, camera), size, plane)]
        elif eye is not None:
            yaw = None if bearing is None else (bearing + 180) % 360
            standing = pictures.standing_at(self._workshop, eye, found, yaw, -(elevation or 0))
            cameras = [pictures.adjusted(standing, size, plane)]
        elif top:
            cameras = [inspect.top_down(volume, size or DEFAULT_SIZE, plane)]
        elif angled:
            angles = (135 if bearing is None else bearing, 30 if elevation is None else elevation)
            cameras = [inspect.orbit(volume, *angles, size or DEFAULT_SIZE, plane)]
        else:
            cameras = inspect.default_cameras(volume, size or DEFAULT_SIZE, plane)
        if pair:
            return pictures.rendering([inspect.render_difference(*pair, each) for each in cameras])
        colouring = pictures.by_operation(found) if colour == "operation" else None
        return pictures.rendering(inspect.render_views(volume, cameras, colouring=colouring))

    def compare(
        self,
        source: Source,
        other: Source | None = None,
        *,
        at: Where | None = None,
        within: str | None = None,
        flush: bool = True,
    ) -> Comparison:
        """What `other` has missing, extra and wrong. Without one, the world: under a build, or at `at`."""
        finder, mason = self._finder, self._mason
        if other is not None and at is None:
            want, have = (finder.find(each, flush=flush) for each in (source, other))
            return comparing.compared(finder, want, have, within)
        if other is not None or (at is None and not isinstance(source, str)):
            raise InputError(
                "Those options do not go together.", "Give a build, a source and a position, or two sources."
            )
        if at is None:
            name = str(source).removeprefix("build:")
            if within is None:
                return Comparison(**dict(mason.diff(name, flush=flush)))
            want = finder.find(f"build:{name}")
        elif within is None:
            return Comparison(**dict(mason.diff_file(source, at, flush=flush)))
        else:
            placement = mason._placement(at)
            target = target_of(mason._find(source, placement), placement)
            want = replace(
                target.source,
                volume=target.volume,
                dimension=placement.dimension,
                authorship=target.authorship,
            )
        want = finder.scoped(want, within)
        return comparing.compared(finder, want, comparing.world_under(finder, want, flush), within)

    def lint(self, source: Source, *, within: str | None = None, flush: bool = True) -> Lint:
        """Common faults. For a blueprint, each names its operation."""
        return advice.lint(self._finder.find(source, within, flush=flush))

    def score(self, folder: Path | str, sheet: Path | str) -> Scores:
        """Lint and draw every blueprint in a folder, and write one contact sheet as a PNG."""
        folders = self._finder.folders
        return advice.score_folder(self._finder, folders.readable(folder), folders.writable(sheet))

    def blocks(self, query: str, most: int = 20) -> Blocks:
        """Search the server's blocks by words, or look up a state such as `oak_stairs[half=top]`."""
        return advice.blocks(query, self._workshop.data_version, most)

    def guide(self, topic: str = "design") -> str:
        """A topic of the style guide, as Markdown."""
        return blueprint.guide(topic)

    def survey(
        self,
        near: Spot | None = None,
        *,
        dimension: str | None = None,
        radius: int = 32,
        plot: Spot | None = None,
        unevenness: int = 1,
        block: str | None = None,
        most: int = 3,
        flush: bool = True,
    ) -> site.Survey:
        """Look around a place, by default a player. `plot` is the x, y, z size of free ground to look for."""
        size = None if plot is None else parse_position(plot)
        return site.survey(self._finder, near, dimension, radius, size, unevenness, block, most, flush)
