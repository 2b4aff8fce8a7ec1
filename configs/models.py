"""Settings for the models, and for Stage III, which reads their answers."""

from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, SecretStr

from configs.section import Section, Share
from domain.rules import RouterName

DEFAULT_DETECTOR = "yolov8n.pt"


def cache_dir() -> Path:
    """Where downloads and exports are kept: per user, outside `data_dir`."""
    return platformdirs.user_cache_path("nightporter", ensure_exists=True)


class VlmSettings(Section):
    model: str = Field(
        "HuggingFaceTB/SmolVLM2-500M-Video-Instruct",
        description="A transformers VLM, by hub id or folder; with `url`, the model's name on that server.",
    )
    url: str | None = Field(
        None,
        pattern=r"^https?://",
        description="An OpenAI-compatible server, such as `http://127.0.0.1:11434/v1`. Left out, the model runs here.",
    )
    api_key: SecretStr | None = Field(None, description="The server's key.")
    timeout_s: float = Field(60, gt=0, description="For one picture, in all. A cold server gets five times as long.")


class ModelSettings(Section):
    detector: str = Field(DEFAULT_DETECTOR, description="Ultralytics weights (`.pt`), or a DETR model's hub id.")
    classes: dict[str, str] = Field(
        {}, description="Labels for a custom detector's class names, such as `{flame: fire}`. COCO's are built in."
    )
    image_encoder: str = Field("google/siglip2-base-patch16-224", description="Compares pictures with sentences.")
    sentence_encoder: str = Field(
        "sentence-transformers/all-mpnet-base-v2", description="Maps the VLM's words to a class."
    )
    autoencoder: Path | None = Field(
        None, description="For the `paper` profile. Left out: `autoencoder.safetensors` in `data_dir`."
    )
    vlm: VlmSettings = VlmSettings()
    device: Literal["auto", "cpu", "cuda"] = Field("auto", description="`auto` takes CUDA where there is one.")


class SemanticSettings(Section):
    enabled: bool = Field(True, description="Whether Stage III runs. The `objects` profile turns it off.")
    router: RouterName = Field(RouterName.CASCADE, description="`cascade`; or `memovad`, as in that profile.")
    banks: list[Path] = Field([], description="Your own sentence banks (YAML), added to the shipped ones.")
    classes: dict[str, list[str]] = Field(
        {}, description="Anomalies of your own, each as some sentences that describe it."
    )
    centroid_similarity: Share = Field(0.45, description="τ_c, 0.54 in the paper: below it, a caption names no class.")
    ask_score: Share = Field(0.2, description="The cheap score from which a picture is shown to the VLM.")
    anomaly_score: Share = Field(0.7, description="The score, with the VLM's answer in it, that reports an anomaly.")
    sure_score: Share = Field(0.95, description="The cheap score that reports an anomaly when the VLM has no say.")


class PaperSettings(Section):
    enabled: bool = Field(False, description="Eq. 1 in place of the default cascade. The `paper` profile turns it on.")
    confidence: Share = Field(0.45, description="τ₁: a detection this sure ends at Stage I.")
    error: float = Field(1.5e-3, gt=0, description="τ₂: a reconstruction error this large is an anomaly.")
