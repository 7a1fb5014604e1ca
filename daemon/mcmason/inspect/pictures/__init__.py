"""Pictures made by casting rays, with no browser or GPU."""

from mcmason.inspect.pictures.camera import Camera, Cut
from mcmason.inspect.pictures.framing import default_cameras, first_person, orbit, top_down
from mcmason.inspect.pictures.render import Picture, png_bytes, render, render_views
from mcmason.inspect.pictures.sheet import contact_sheet

__all__ = [
    "Camera",
    "Cut",
    "Picture",
    "contact_sheet",
    "default_cameras",
    "first_person",
    "orbit",
    "png_bytes",
    "render",
    "render_views",
    "top_down",
]
