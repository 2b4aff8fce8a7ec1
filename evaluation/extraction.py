"""Clip features from a folder of videos, for the windows that the live system would bring to Stage III."""

import hashlib
import itertools
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from cameras.decoding import sampled
from cameras.lookout import WINDOW_S
from cascade import verifying
from cascade.memovad import backbone_name
from cascade.semantic import crops_of
from cascade.stages import load_fast
from cascade.state import CameraState
from configs.settings import Settings
from configs.sites import rules_of
from domain.errors import VideoError
from domain.scene import Cues
from evaluation.features import Video, is_normal
from models.cache import content_hash, made_once
from models.device import choose_device
from models.encoders import ImageEncoder, Vectors, unit
from models.hub import fingerprint
from models.video_encoder import VideoEncoder
from scanning.playback import Playback


class Extractor:
    def __init__(self, settings: Settings) -> None:
        name, device = backbone_name(settings), choose_device(settings.models.device)
        self._encoder = VideoEncoder(name, device) if settings.memovad.backbone else ImageEncoder(name, device)
        self._fast, self._rules = load_fast(settings), rules_of(settings, "")
        self._space = fingerprint(name)

    def videos(self, folder: Path, paths: Iterable[Path], errors: list[str]) -> Iterable[Video]:
        """Each is cached, so that a run that was stopped goes on where it was."""
        for path in paths:
            try:
                key = hashlib.sha256(f"{content_hash([path])} {self._space}".encode()).hexdigest()[:24]
                features = np.load(made_once(f"features/{key}.npy", partial(self._extract, path)))
            except (VideoError, OSError) as error:
                errors.append(f"{path}: {error}")
                continue
            yield Video(path.stem, features, not is_normal(path.relative_to(folder).as_posix()))

    def _extract(self, path: Path, target: Path) -> None:
        playback, state = Playback(path), CameraState()
        features: list[Vectors] = []
        pictures = sampled(playback.pictures(), verifying.LOOKS_HZ)
        for _, group in itertools.groupby(pictures, lambda picture: picture.time_s // WINDOW_S):
            result, state = self._fast.watch(video := list(group), state, lambda picture: None, self._rules)
            if result.cues or not features:
                result = result.for_stage_three(video, self._rules)
                telling, crops = crops_of([picture.image for picture in result.pictures], result.cues or Cues())
                encoder = self._encoder
                features.append(
                    encoder(crops[1:] or crops) if callable(encoder) else unit(encoder.embed_images(telling).mean(0))
                )
        if playback.error:
            raise VideoError(playback.error)
        np.save(target, np.stack(features))
