"""The fast stages on an alarm: gate, detector, autoencoder. Only *can't tell* goes on. An alarm changes no state."""

from collections.abc import Sequence

from cameras.picture import Picture
from cascade import learning
from cascade.conclusion import Result, Stopwatch, concluded, named
from cascade.detection import Brief, DetectionStage
from cascade.gate import Look, Sight, look_at
from cascade.reconstruction import FittedFor
from cascade.search import Place, places_for_alarm
from cascade.state import CameraState
from domain.assessment import Assessment
from domain.rules import Rules
from domain.video import Span

LOOKS_HZ = 10.0
BUDGET = 24


def glance(detection: DetectionStage, picture: Picture, rules: Rules, is_hurried: bool = False) -> Result:
    """An alarm's newest picture. It can confirm, and nothing else. In a hurry the closer look is left to the clip."""
    sight, clock = Sight([Look(picture, None, None, None)]), Stopwatch()
    places = [Place(0)] if is_hurried else [Place(0), Place(0, side=640)]
    found = detection.search(sight, places, Brief(rules, (), is_alarm=True, budget=2))
    return Result(named(Assessment().decided_by(clock.timed(found.step())), found), [picture])


def verify(
    detection: DetectionStage,
    pictures: Sequence[Picture],
    spans: Sequence[Span],
    state: CameraState,
    fitted_for: FittedFor,
    rules: Rules,
) -> Result:
    """An alarm's whole clip. `spans` are what it must cover."""
    clock, state = Stopwatch(), state.under(rules)
    sight = look_at(pictures, state.background)
    if state.view.references and (sight.trails or sight.doubt(spans)):
        # The light may have changed since the camera was last watched.
        scenes = learning.learn(state, sight.looks, detection).background.scenes
        if scenes and scenes[0].blends == 1 and scenes[0].blended_s >= pictures[0].time_s:
            sight = look_at(pictures, state.background.with_scene(scenes[0].grey, scenes[0].blended_s))
    doubt = _lost_view(sight, state) or rules.suspicion or sight.doubt(spans)
    so_far = Assessment().decided_by(clock.timed(sight.step(doubt)))
    places = places_for_alarm(sight, [(span.start_s + span.end_s) / 2 for span in spans])
    found = detection.search(sight, places, Brief(rules, state.tracks, is_alarm=True, budget=BUDGET))
    return concluded(so_far, sight, found, fitted_for, doubt, clock)


def _lost_view(sight: Sight, state: CameraState) -> str | None:
    good = [look for look in sight.looks if not look.flaw]
    symptoms = (state.view.symptom(look.picture.grey) for look in good[len(good) // 2 :: max(1, len(good) // 2 - 1)])
    return next((symptom.reason for symptom in symptoms if symptom), None)
