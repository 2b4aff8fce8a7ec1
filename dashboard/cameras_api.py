"""The API for cameras. A name goes in the query or the body, since it may hold any character."""

from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field

from broker.cameras import load_state
from broker.standing import have_obeyed
from broker.video import get_clip
from cameras.checkup import Baseline
from cameras.decoding import decode_clip
from configs.section import Section
from configs.shapes import Shape
from dashboard.desk import AtDesk
from domain.boxes import Image
from domain.bulletin import Bulletin
from domain.errors import VideoError
from domain.rules import Area
from domain.standing import Action, Command
from incidents.evidence import as_jpeg

MAX_SHAPES = 20
MAX_FOR_S = 366 * 86400

router = APIRouter(prefix="/api/cameras", tags=["cameras"])
Shapes = Annotated[tuple[Shape, ...], Field(max_length=MAX_SHAPES)]


class Order(Section):
    camera: str
    action: Literal["arm", "disarm", "follow_schedule", "accept", "snooze"]
    for_s: float | None = Field(None, ge=0, le=MAX_FOR_S, description="A snooze without it ends the snooze.")


class Drawing(Section):
    camera: str
    zones: Shapes = ()
    masks: Shapes = ()
    motion_masks: Shapes = ()
    reset: bool = Field(False, description="Go back to the zones and masks of the settings.")


@router.post("/order")
def order(desk: AtDesk, given: Order) -> None:
    have_obeyed(
        desk.broker, Command(action=Action(given.action), cameras=(desk.known(given.camera),), for_s=given.for_s)
    )


@router.post("/area")
def draw(desk: AtDesk, drawing: Drawing) -> None:
    """Replaces the camera's zones and masks."""
    area = None if drawing.reset else Area(zones=drawing.zones, masks=drawing.masks, motion_masks=drawing.motion_masks)
    have_obeyed(desk.broker, Command(action=Action.DRAW, cameras=(desk.known(drawing.camera),), area=area))


@router.get("/latest.jpg", response_class=Response)
def latest(desk: AtDesk, camera: str) -> Response:
    bulletin = load_state(desk.broker, camera, Bulletin)
    try:
        pictures = list(decode_clip(get_clip(desk.broker, bulletin.picture))) if bulletin and bulletin.picture else []
    except VideoError:
        pictures = []
    return _jpeg(pictures[0].image if pictures else None)


@router.get("/reference.jpg", response_class=Response)
def reference(desk: AtDesk, camera: str) -> Response:
    """The view that it is meant to have."""
    baseline = load_state(desk.broker, camera, Baseline, durable=True)
    return _jpeg(baseline.view.references[0].grey if baseline and baseline.view.references else None)


def _jpeg(image: Image | None) -> Response:
    if image is None:
        raise HTTPException(404, "camera: there is no picture of it.")
    return Response(as_jpeg(image, ()), media_type="image/jpeg")
