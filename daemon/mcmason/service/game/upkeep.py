"""Making the world show the journal's agents: after a change, a restart, or a job that was in the way."""

import logging
import threading
from typing import Self

from filelock import FileLock

from mcmason.errors import MasonError
from mcmason.server import Chunks
from mcmason.server.folder import server_run
from mcmason.service.game.chunk_marks import ChunkMarks
from mcmason.service.game.markers import show_only
from mcmason.service.game.roster import all_agents
from mcmason.service.runtime import Runtime
from mcmason.service.worker import Worker

logger = logging.getLogger(__name__)

_NOTE = "agents_kept"
_POLL_SECONDS, _LONGEST_REST_SECONDS = 1, 60


def keep_agents(runtime: Runtime) -> bool:
    """Returns whether nothing is left to do. Raises if the server is away."""
    journal = runtime.journal
    with FileLock(journal.database.folder / "agents.lock"):
        journal.set_note(_NOTE, "unfinished")
        run, agents = server_run(runtime.server.world().path), all_agents(journal.database)
        wanted: Chunks = {}
        for agent in agents:
            wanted.setdefault(agent.dimension, set()).add((agent.at[0] >> 4, agent.at[2] >> 4))
        with runtime.session() as session:
            marks = ChunkMarks(runtime, session)
            marks.hold(wanted)
            shown = show_only(session, agents)  # while the chunks of old markers are still loaded
            done = marks.release_all_but(wanted) and shown
        if done:
            in_use = agents or journal.database.value("SELECT 1 FROM agent_marks")
            journal.set_note(_NOTE, run if in_use else None)
        return done


def keep_agents_if_due(runtime: Runtime) -> bool:
    """Connects only if there is a reason, as the game logs every connection."""
    kept = runtime.journal.note(_NOTE)
    return kept is None or kept == server_run(runtime.server.world().path) or keep_agents(runtime)


class KeepingWorker(Worker):
    """Also looks after the agents, on a thread of its own."""

    def __enter__(self) -> Self:
        super().__enter__()
        self._leaving = threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="mcmason-agents", daemon=True)
        self._keeper.start()
        return self

    def __exit__(self, *details: object) -> None:
        self._leaving.set()
        super().__exit__(*details)
        self._keeper.join()

    def _keep(self) -> None:
        rest: float = _POLL_SECONDS
        while not self._leaving.wait(rest):
            try:
                done = keep_agents_if_due(self._runtime)
            except (MasonError, OSError) as error:
                logger.debug("The agents wait: %s", error)
                done = False
            rest = _POLL_SECONDS if done else min(rest * 2, _LONGEST_REST_SECONDS)
        self._runtime.journal.database.close()
