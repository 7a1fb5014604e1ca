"""The daemon: it runs every job, and builds what is dropped into the watched folder."""

from mcmason.watch.daemon import serve

__all__ = ["serve"]
