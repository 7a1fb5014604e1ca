"""The one way in to everything that people and clients share."""

from mcmason.jobs.team_store import TeamStore
from mcmason.service.front import FrontMason
from mcmason.service.team.feed import Feed
from mcmason.service.team.inbox import Inbox
from mcmason.service.team.notes import Notes
from mcmason.service.team.pictures import Pictures


class Team:
    """What is written through it is signed with `mason`'s front and user: see `on_behalf_of`."""

    def __init__(self, mason: FrontMason) -> None:
        journal = mason.runtime.journal
        store = self.store = TeamStore(journal.database)
        self.feed = Feed(store, journal.jobs)
        self.inbox = Inbox(store, self.feed, mason.requester)
        self.notes = Notes(mason, store, self.feed)
        self.pictures = Pictures(store, self.feed, mason.requester)
