"""Polygons in the settings."""

from typing import Annotated

from pydantic import AfterValidator, Field
lazy import shapely  # slow to import, and most settings have no polygon

from domain.rules import Polygon

MAX_CORNERS = 200


def _checked(corners: Polygon) -> Polygon:
    if not all(0 <= value <= 1 for corner in corners for value in corner):
        raise ValueError("corners are [x, y] in fractions of the picture, from 0 to 1")
    if len(set(corners)) < 3:
        raise ValueError("a polygon needs three corners")
    if not shapely.Polygon(corners).is_valid:
        raise ValueError("this polygon crosses itself, or has no area. List its corners in order around it")
    return corners


Shape = Annotated[Polygon, Field(max_length=MAX_CORNERS), AfterValidator(_checked)]
