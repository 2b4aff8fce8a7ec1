"""How wildly people move: a walk, a run and a passing car keep their course, and a fight does not."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from cameras.picture import Picture, shrunk
from domain.boxes import Box

PIXELS = 320 * 180
MIN_SIDE_PX = 40
MIN_RATE_HZ = 4.5
UNSEEN_HEIGHT = 0.4
"""Assumed of people whom the detector does not find, as it often does not in a tangle."""
MIN_HEIGHT = 0.17
"""Of the picture. Measured against a smaller figure, the flow's own errors would count."""


class Agitation(NamedTuple):
    level: float
    """About -4 for people who walk, and -1.5 for a fight."""
    picture: Picture
    place: Box
    """Where and when it is at its wildest."""


def agitation(pictures: Sequence[Picture], people: Sequence[Box]) -> Agitation | None:
    """The logarithm of the optical flow's change, less half its speed, in its wildest place and in body lengths.

    None where the video is too small or too slow to tell.
    """
    steps_s = np.diff([picture.time_s for picture in pictures]).tolist()
    if len(steps_s) < 3 or min(steps_s) <= 0 or np.median(steps_s) > 1 / MIN_RATE_HZ:
        return None
    scale = min(1.0, (PIXELS / pictures[0].grey.size) ** 0.5)
    rows, columns = (int(length * scale) for length in pictures[0].grey.shape)
    if min(rows, columns) < MIN_SIDE_PX:
        return None
    greys = [shrunk(picture.grey, columns, rows) for picture in pictures]
    tracker = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    tracker.setFinestScale(1)
    flows = [tracker.calc(*pair, None)[::2, ::2] / 2 for pair in itertools.pairwise(greys)]  # type: ignore[call-overload]
    grid = np.indices(flows[0].shape[:2], np.float32)[::-1].transpose(1, 2, 0)
    wild = np.zeros((len(flows) - 1, *flows[0].shape[:2]), np.float32)
    for index, (flow, following) in enumerate(itertools.pairwise(flows)):
        followed = cv2.remap(following, grid + flow, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        now, later = flow / steps_s[index], followed / steps_s[index + 1]
        speed, turn = np.hypot(*now.T).T, np.hypot(*(later - now).T).T
        has_moved = cv2.blur(cv2.absdiff(greys[index], greys[index + 1]), (5, 5))[::2, ::2] > 5
        wild[index] = np.maximum(turn - speed / 2, 0) * (has_moved & (speed > 1))
    _, rows, columns = wild.shape
    body = float(np.median([max(it.height * rows, it.width * columns) for it in people] or [UNSEEN_HEIGHT * rows]))
    reach = max(3, int(1.5 * body))
    summed = cv2.boxFilter(wild.mean(0), -1, (reach, reach), normalize=False, borderType=cv2.BORDER_CONSTANT)
    y, x = np.array(np.unravel_index(cv2.blur(summed, (reach, reach)).argmax(), summed.shape)).tolist()
    place = Box((x - body / 2) / columns, (y - body / 2) / rows, (x + body / 2) / columns, (y + body / 2) / rows).grown(
        0.1
    )
    moment = int(wild[:, *place.slices(summed.shape)].sum((1, 2)).argmax())
    level = float(np.log(summed.max() / max(body, MIN_HEIGHT * rows) ** 3 + 1e-3))
    return Agitation(level, pictures[moment + 1], place)
