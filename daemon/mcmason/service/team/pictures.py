"""The latest pictures that were taken, so that people can see what a client saw."""

from datetime import datetime

from pydantic import BaseModel

from mcmason.errors import InputError
from mcmason.jobs.team_store import TeamStore
from mcmason.service.names import printable
from mcmason.service.team.feed import Feed

KEPT_PICTURES = 100
_LONGEST_CAPTION = 300


class TakenPicture(BaseModel):
    id: int
    created_at: datetime
    taken_by: str
    caption: str


class Pictures:
    def __init__(self, store: TeamStore, feed: Feed, user: str) -> None:
        self._store, self._feed, self._user = store, feed, user

    def add(self, png: bytes, caption: str) -> TakenPicture:
        caption = printable(caption)[:_LONGEST_CAPTION]
        with self._store.transaction():
            row = self._store.add("pictures", taken_by=self._user, caption=caption, png=png)
            self._store.trim("pictures", KEPT_PICTURES)
            self._feed.publish("picture", id=row["id"], taken_by=self._user, caption=caption)
        return TakenPicture.model_validate(dict(row))

    def latest(self, limit: int = KEPT_PICTURES) -> list[TakenPicture]:
        return [TakenPicture.model_validate(dict(row)) for row in self._store.picture_list(limit)]

    def png(self, picture: int) -> bytes:
        if row := self._store.get("pictures", picture):
            return bytes(row["png"])
        raise InputError(f"There is no picture {picture}.", f"Only the latest {KEPT_PICTURES} are kept.")
