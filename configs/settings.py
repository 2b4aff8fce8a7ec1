"""The settings as a whole."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, SecretStr, StringConstraints, field_validator, model_validator

from configs.cameras import CameraSettings, SiteSettings
from configs.memovad import MemoVadSettings
from configs.models import ModelSettings, PaperSettings, SemanticSettings
from configs.notify import DashboardSettings, RetentionSettings, Route
from configs.schedule import ZoneName
from configs.section import Section, Share
from configs.sources import EmailSettings, MqttSettings
from domain.errors import SettingsError

Profile = Literal["default", "objects", "memovad", "paper"]
CameraName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=256)]


class AlarmSettings(Section):
    deadline_s: float = Field(10, ge=2, le=300, description="Every alarm has its verdict this long after it arrived.")
    before_s: float = Field(3, ge=1, le=15, description="Video from before the alarm that must be seen and clear.")
    after_s: float = Field(3, ge=1, le=15, description="The same, after it. A dismissal takes at least this long.")
    buffer_s: float = Field(30, ge=10, le=600, description="Video kept in memory, for alarms that arrive late.")

    @model_validator(mode="after")
    def _leaves_time(self) -> Self:
        if self.deadline_s < self.after_s + 1:
            raise ValueError("`deadline_s` must be at least a second longer than `after_s`")
        if self.buffer_s < self.before_s + self.after_s + 2:
            raise ValueError("`buffer_s` must be at least two seconds longer than `before_s` and `after_s` together")
        return self


class DetectionSettings(Section):
    sure: Share = Field(0.6, description="From this confidence, one picture confirms an alarm.")
    likely: Share = Field(0.35, description="From this one, two pictures do.")
    possible: Share = Field(0.2, description="From this one, a possible person keeps an alarm from being dismissed.")


class SeveritySettings(Section):
    visual: float = Field(0.4, gt=0, le=1, description="The paper's λ₁: the weight of the fast stages' confidence.")
    contextual: float = Field(0.6, gt=0, le=1, description="The paper's λ₂: the weight of Stage III's.")
    high: Share = Field(0.75, description="The paper's τ_S: from this severity, the priority is high.")


class IncidentSettings(Section):
    join_s: float = Field(30, ge=0, le=3600, description="Findings this close in time are one incident.")
    loiter_s: float = Field(180, ge=0, description="Somebody who stays this long is loitering. 0 for never.")


class MonitorSettings(Section):
    interval_s: float = Field(5, ge=0.2, le=3600, description="Between probes. A picture that stirs is probed sooner.")
    min_free_mb: float = Field(1000, ge=0, description="With less free in `data_dir`, there is a storage fault.")


class LearningSettings(Section):
    cpu_share: Share = Field(0.05, description="Of one core, for each fast worker, to fit autoencoders. 0 for none.")


class Settings(Section):
    profile: Profile = Field(
        "default", description="A set of defaults. `objects` loads no semantic model; `paper` is the paper's cascade."
    )
    data_dir: Path = Field(Path("data"), description="Holds the incidents and their evidence.")
    redis_url: SecretStr | None = Field(None, description="Left out, `up` runs two private servers in `data_dir`.")
    video_redis_url: SecretStr | None = Field(
        None, description="For video in transit; it should never persist. Left out, `redis_url` serves for both."
    )
    workers: int = Field(1, ge=1, le=64, description="How many fast workers `up` runs.")
    log_level: Literal["debug", "info", "warning", "error"] = Field("info", description="Logs go to stderr.")
    cameras: dict[CameraName, CameraSettings] = {}
    sites: dict[str, SiteSettings] = {}
    timezone: ZoneName | None = Field(None, description="For cameras and sites that name none.")
    mqtt: MqttSettings = MqttSettings()
    email: EmailSettings = EmailSettings()
    notify: list[Route] = []
    heartbeat_url: SecretStr | None = Field(None, description="Fetched each minute while alarms are being checked.")
    dashboard: DashboardSettings = DashboardSettings()
    retention: RetentionSettings = RetentionSettings()
    monitor: MonitorSettings = MonitorSettings()
    learning: LearningSettings = LearningSettings()
    alarms: AlarmSettings = AlarmSettings()
    detection: DetectionSettings = DetectionSettings()
    incidents: IncidentSettings = IncidentSettings()
    severity: SeveritySettings = SeveritySettings()
    semantic: SemanticSettings = SemanticSettings()
    memovad: MemoVadSettings = MemoVadSettings()
    paper: PaperSettings = PaperSettings()
    models: ModelSettings = ModelSettings()

    def made_data_dir(self) -> Path:
        """Only its owner may enter a new one: it holds pictures of people, and the private servers' sockets."""
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.data_dir).close()
        except OSError as error:
            raise SettingsError(f"data_dir: {self.data_dir} can't be written: {error.strerror}.") from None
        return self.data_dir

    def free_mb(self) -> float:
        """On the disk that holds `data_dir`, or will."""
        return shutil.disk_usage(next(it for it in (self.data_dir, *self.data_dir.parents) if it.exists())).free / 1e6

    def with_secrets_as_json(self) -> str:
        """For a child process, through a pipe."""
        return json.dumps(
            self.model_dump(), default=lambda v: v.get_secret_value() if isinstance(v, SecretStr) else str(v)
        )

    def contradictions(self) -> Iterator[tuple[list[str], str]]:
        """What is wrong between one key and another, each with its place."""
        if self.email.port and not self.email.password:
            yield ["email", "password"], "it is needed, so that not anybody can raise alarms"
        sites = {*self.sites, *(camera.site for camera in self.cameras.values())}
        for number, route in enumerate(self.notify if self.cameras else ()):
            for unknown in {*route.cameras} - {*self.cameras} | {*route.sites} - sites:
                yield ["notify", str(number)], f"there is no camera or site named {unknown}"
        for name, camera in self.cameras.items():
            site = self.sites.get(camera.site or "", SiteSettings())
            if camera.site and self.sites and camera.site not in self.sites:
                yield ["cameras", name, "site"], f"`sites` has no {camera.site}, only {', '.join(self.sites)}"
            for unknown in set(camera.neighbours or ()) - set(self.cameras):
                yield ["cameras", name, "neighbours"], f"there is no camera named {unknown}"
            is_scheduled = camera.armed is not None or site.armed is not None
            if is_scheduled and not (camera.timezone or site.timezone or self.timezone):
                place = ["sites", str(camera.site)] if camera.armed is None else ["cameras", name]
                yield [*place, "armed"], "a schedule needs a `timezone`, such as Europe/Berlin"

    @field_validator("redis_url", "video_redis_url")
    @classmethod
    def _is_redis(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("it must start with redis://, rediss:// or unix://")
        return url

    @field_validator("profile", "log_level", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value
