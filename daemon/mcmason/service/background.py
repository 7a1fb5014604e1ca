"""Letting a job run on after the call that asked for it has returned."""

import queue
import threading
import time
from collections.abc import Callable

from mcmason.jobs.results import JobResult, Progress
from mcmason.service.runtime import Listener


class Background:
    def __init__(self) -> None:
        self._threads: set[threading.Thread] = set()

    def follow(
        self, wait: Callable[[Listener], JobResult], progress: Listener | None, seconds: float
    ) -> JobResult | None:
        """What `wait` returns or raises, or None if it takes longer. `progress` is called on this thread."""
        news = queue.SimpleQueue[Progress | JobResult | Exception]()

        def run() -> None:
            try:
                news.put(wait(news.put))
            except Exception as error:  # noqa: BLE001 - raised again below, or else kept in the journal
                news.put(error)
            finally:
                self._threads.discard(thread)

        thread, deadline = threading.Thread(target=run, name="job"), time.monotonic() + seconds
        self._threads.add(thread)
        thread.start()
        while True:
            try:
                item = news.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                return None
            if isinstance(item, Exception):
                raise item
            if isinstance(item, JobResult):
                return item
            if progress:
                progress(item)

    def join(self) -> None:
        for thread in list(self._threads):
            thread.join()
