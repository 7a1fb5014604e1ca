"""From the server's log to the event feed."""

from mcmason.server.log_lines import read_lines
from mcmason.server.log_tail import Bookmark, read_on
from mcmason.service.front import FrontMason
from mcmason.service.team import Team

_BOOKMARK = "log bookmark"
_MOST_READ_AGAIN = 200


def catch_up(mason: FrontMason) -> bool:
    """Publish `chat`, `join`, `leave` and `death`, each with `player`, `text` and `certain`.

    Any process may call it, as often as it likes: each line is published once. The first call on a journal
    only finds the end of the log. It sends no command. Returns whether the feed is now up to date.
    """
    runtime = mason.runtime
    kept = runtime.journal.note(_BOOKMARK)
    bookmark = Bookmark(*kept) if kept else None
    stretch = read_on(runtime.server.log, bookmark)
    if stretch is None or stretch.end == bookmark:
        return stretch is not None
    # The version matters only to unsigned chat, and costs a look at the world's files.
    version = runtime.data_version if any("[Not Secure]" in line for line in stretch.lines) else None
    reading = read_lines(stretch.lines, version, stretch.follows_on)
    is_plain_progress = bookmark and stretch.follows_on and stretch.end.offset > bookmark.offset
    if is_plain_progress and reading.is_routine and len(stretch.lines) < _MOST_READ_AGAIN:
        return True  # a job fills the log, and reading that again costs less than a commit on every look
    with runtime.journal.transaction():
        if runtime.journal.note(_BOOKMARK) != kept:
            return False  # another process was quicker, and may have seen less
        runtime.journal.set_note(_BOOKMARK, stretch.end)
        feed = Team(mason).feed
        for each in reading.happenings:
            feed.publish(each.kind, player=each.player, text=each.text, certain=each.certain)
    return True
