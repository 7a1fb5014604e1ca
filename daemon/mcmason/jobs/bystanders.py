"""Not putting a block where a player stands."""

import time
from collections.abc import Sequence

from mcmason.blocks import AIRS
from mcmason.errors import RefusedError
from mcmason.jobs.control import Control
from mcmason.jobs.stage import Stage
from mcmason.jobs.work import Work
from mcmason.server import Session, queries
from mcmason.volume import Position, format_position

_POLL_SECONDS = 0.25


def player_in_the_way(session: Session, works: Sequence[Work]) -> tuple[str, Position] | None:
    for work in (each for each in works if each.watched and session.players_online):
        for name, body in queries.bodies_in(session, work.tile.key.dimension, work.tile.with_margin).items():
            if work.to_send.within(body).where(lambda state: state not in AIRS).any():
                return name, body.low
    return None


def wait_until_clear(stage: Stage, control: Control, works: Sequence[Work], deadline: float) -> None:
    while blocking := player_in_the_way(stage.session, works):
        if time.monotonic() >= deadline:
            name, position = blocking
            raise RefusedError(
                f"{name} is standing at {format_position(position)}, where a block will go.",
                "Ask them to step aside, then try again.",
            )
        control.before_writing()
        stage.wait(_POLL_SECONDS)
