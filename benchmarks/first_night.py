"""Replays eight cameras from empty state, with a motion alarm every 30 s, and counts the alerts that nobody would want.

    python -m benchmarks.first_night FOOTAGE MINUTES

Each stretch of footage plays forwards and backwards, with fresh sensor noise. The rain is drawn.
"""

import itertools
import sys
from pathlib import Path

import cv2

from cameras.decoding import sampled
from cascade.stages import Stages
from configs.loading import load_settings
from configs.settings import Settings
from domain.alarm import Alarm
from domain.boxes import Image
from domain.incident import Incident
from domain.labels import PERSON, VEHICLE
from domain.rules import Rules
from incidents.judging import incident_of
from incidents.merging import joined
from incidents.open import OpenIncidents
from scanning.playback import Playback
from scanning.replay import Replay
from tests.rigs.film import film, with_rain

RATE_HZ = 10
ALARM_EVERY_S = 30
CAMERAS = {
    "insects": ("fixed_camera/night_ir_drive_a.mp4", 128, 172, 0, ()),
    "insects in rain": ("fixed_camera/night_ir_drive_a.mp4", 128, 172, 6, ()),
    "hall": ("fixed_camera/frigate_hall_1.mp4", 20, 60, 0, ()),
    "yard in rain": ("abandoned_object/aboda_video4.avi", 4, 6, 6, ()),
    "shop in rain": ("fixed_camera/shop_front.mp4", 47, 57, 6, ()),
    "room": ("fixed_camera/intel_one-by-one-person-detection.mp4", 0, 45, 0, (PERSON,)),
    "road": ("fixed_camera/road_sgjava.mp4", 0, 30, 0, (PERSON, VEHICLE)),
    "trees and traffic": ("fixed_camera/highway_trees_cdnet.avi", 0, 28, 0, (PERSON, VEHICLE)),
}
"""A clip, its start and end, raindrops a picture, and what is really there."""


def incidents_of(name: str, footage: Path, length_s: int, stages: Stages, settings: Settings) -> list[Incident]:
    file, start_s, end_s, drops, _ = CAMERAS[name]
    pictures = itertools.takewhile(lambda it: it.time_s < end_s, sampled(Playback(footage / file).pictures(), RATE_HZ))
    images = [cv2.resize(it.image, (640, 360), interpolation=cv2.INTER_AREA) for it in pictures if it.time_s >= start_s]
    images += images[::-1]

    def scene(time_s: float) -> Image:
        return with_rain(images[int(time_s / (2 * (end_s - start_s)) * len(images)) % len(images)], time_s, drops)

    times_s = range(ALARM_EVERY_S // 2, length_s - 4, ALARM_EVERY_S)
    alarms = [Alarm(id=str(at_s), camera=name, time_s=at_s, arrived_s=at_s) for at_s in times_s]
    open_ones, incidents = OpenIncidents(settings), {}
    for finding, _ in Replay(stages, settings.alarms, name, Rules()).play(film(scene, length_s, RATE_HZ), alarms):
        if finding.alarm or finding.assessment.outcome != "normal":
            news = incident_of(finding, settings)
            open_ones.keep(incident := joined(open_ones.host_of(news), news))
            incidents[incident.id] = incident
    return list(incidents.values())


def main(footage: Path, minutes: int) -> None:
    settings, total = load_settings(), 0
    stages = Stages.load(settings)
    for name, (*_, present) in CAMERAS.items():
        alerts = [it for it in incidents_of(name, footage, 60 * minutes, stages, settings) if it.priority != "low"]
        unwanted = [it for it in alerts if it.label not in present]
        total += len(unwanted)
        print(
            f"{name}: {len(alerts)} alerts, {len(unwanted)} unwanted", *(it.description for it in unwanted), flush=True
        )
    print(f"{total} unwanted alerts in {len(CAMERAS) * minutes / 60:.2f} camera-hours")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
