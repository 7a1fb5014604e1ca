"""Seeing volumes: as pictures, as text, as faces for a viewer; selections, accuracy and the site."""

from mcmason.inspect.colouring import Colouring
from mcmason.inspect.looks import colour_of, has_known_material, look_of
from mcmason.inspect.pictures import (
    Camera,
    Cut,
    Picture,
    contact_sheet,
    default_cameras,
    first_person,
    orbit,
    png_bytes,
    render,
    render_views,
    top_down,
)

__all__ = [
    "Camera",
    "Colouring",
    "Cut",
    "Picture",
    "colour_of",
    "contact_sheet",
    "default_cameras",
    "first_person",
    "has_known_material",
    "look_of",
    "orbit",
    "png_bytes",
    "render",
    "render_views",
    "top_down",
]
