"""What the web page shows and does: scenes to draw, the dashboard, uploads, plans and undo."""

from mcmason.service.page.page import NewNote, Page, Plan
from mcmason.service.page.sights import Sight

__all__ = ["NewNote", "Page", "Plan", "Sight"]
