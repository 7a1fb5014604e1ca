"""Showing people, on the page, the pictures that a client or a command has taken."""

from mcmason.service.design.results import Rendering
from mcmason.service.front import FrontMason
from mcmason.service.sources import INLINE, Source
from mcmason.service.team import Team


def share(mason: FrontMason, source: Source, rendering: Rendering) -> None:
    if mason.settings.server:
        views = rendering.views
        seen = views[0].label if len(views) == 1 else f"{len(views)} views"
        Team(mason).pictures.add(rendering.png, f"{source if isinstance(source, str) else INLINE}: {seen}")
