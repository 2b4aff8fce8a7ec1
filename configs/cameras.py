"""Settings for one camera."""

from pathlib import Path
from typing import Annotated, Self
from urllib.parse import quote, unquote, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, field_validator, model_validator

from configs.schedule import Stretches, ZoneName
from configs.section import Section
from configs.shapes import Shape
from domain.labels import ACTIVITIES, UNKNOWN, in_words
from domain.rules import Policy, RouterName

SCHEMES = ("rtsp", "rtsps", "http", "https")
_AMBIGUOUS = (
    "this URL is ambiguous, as it is when a password holds one of @ # / ? %. "
    "Take the login out of it and give it as `username` and `password`; write any other @ as %40"
)


def _activity(name: str) -> str:
    known = {spelling: label for label in ACTIVITIES if label != UNKNOWN for spelling in (label, in_words(label))}
    if name.strip().lower() not in known:
        raise ValueError("it must be person, vehicle or animal. Anomalies, faults and unexplained alarms always matter")
    return known[name.strip().lower()]


def _ratio(aspect: object) -> object:
    width, _, height = str(aspect).replace("/", ":").replace("x", ":").partition(":")
    try:
        return float(width) / float(height or 1)
    except ValueError, ZeroDivisionError:
        raise ValueError("write it as 16:9, or as 1.78") from None


Aspect = Annotated[float, Field(ge=0.2, le=5), BeforeValidator(_ratio, json_schema_input_type=float | str)]
Label = Annotated[str, AfterValidator(_activity)]


class SiteSettings(Section):
    timezone: ZoneName | None = Field(None, description="For `armed`, such as `Europe/Berlin`.")
    armed: Stretches | None = Field(None, description="Such as `[mon-fri 18:00-08:00, sat-sun]`. Left out: always.")


class CameraSettings(SiteSettings):
    url: SecretStr = Field(description="`rtsp://`, `http(s)://`, or a video file, which then loops in real time.")
    username: str | None = Field(None, description="The camera's login.")
    password: SecretStr | None = Field(None, description="As you would type it, with nothing escaped.")
    onvif: str | None = Field(
        None, description="`HOST` or `HOST:PORT`, to take the camera's own motion and tamper events."
    )
    watch: bool = Field(True, description="False: alarms and health only.")
    sensors_in_view: list[str] = Field(
        [], description="Alarm types besides `motion` whose sensor this camera can see, and which it may so dismiss."
    )
    aspect: Aspect | None = Field(None, description="The view's true shape, such as `16:9`, if the stream is squeezed.")
    site: str | None = Field(
        None, description="Cameras of one site share its arming and time zone, and are neighbours."
    )
    neighbours: list[str] | None = Field(None, description="The cameras next to it, in place of all of its site's.")
    zones: dict[str, Shape] = Field({}, description="Polygons by name. If there are any, only what is in one counts.")
    masks: dict[str, Shape] = Field({}, description="Polygons by name, in which nothing counts.")
    motion_masks: dict[str, Shape] = Field(
        {}, description="Polygons in which change is ignored, and people still count."
    )
    labels: list[Label] | None = Field(
        None, description="Which of person, vehicle and animal alert. Left out: not animals."
    )
    loiter_s: float | None = Field(None, ge=0, description="In place of `incidents.loiter_s`.")
    policy: Policy = Field(Policy.BALANCED, description="`fewer_false_alarms`, `balanced` or `fastest`.")
    router: RouterName | None = Field(None, description="In place of `semantic.router`.")

    @field_validator("zones", "masks", "motion_masks", mode="before")
    @classmethod
    def _named(cls, shapes: object) -> object:
        return {str(number): shape for number, shape in enumerate(shapes, 1)} if isinstance(shapes, list) else shapes

    @field_validator("policy", "router", mode="before")
    @classmethod
    def _in_any_case(cls, policy: object) -> object:
        return policy.strip().lower().replace(" ", "_") if isinstance(policy, str) else policy

    @field_validator("url")
    @classmethod
    def _has_one_reading(cls, secret: SecretStr) -> SecretStr:
        url = secret.get_secret_value().strip()
        scheme, is_url, _ = url.partition("://")
        if not is_url:
            if ("@" in url or "password=" in url.lower()) and not Path(url).is_file():
                raise ValueError("this looks like a URL without its start, such as rtsp://")
            return SecretStr(url)
        if scheme.lower() not in SCHEMES:
            raise ValueError(f"a URL must start with one of {', '.join(f'{name}://' for name in SCHEMES)}")
        try:
            parts = urlsplit(url)
            _ = parts.port
        except ValueError:
            raise ValueError(_AMBIGUOUS) from None
        if not parts.hostname or "#" in url or url.count("@") != min(parts.netloc.count("@"), 1):
            raise ValueError(_AMBIGUOUS)
        return SecretStr(parts.geturl())

    @field_validator("sensors_in_view")
    @classmethod
    def _as_alarms_spell_them(cls, types: list[str]) -> list[str]:
        return [name.strip().lower() for name in types]

    @model_validator(mode="after")
    def _has_one_login(self) -> Self:
        if "://" in (url := self.url.get_secret_value()):
            parts = urlsplit(url)
            if (self.username and parts.username) or (self.password and parts.password):
                raise ValueError("give the login in `url`, or in `username` and `password`, but not in both")
            if self.password and not (self.username or parts.username):
                raise ValueError("`password` needs a `username`")
        return self

    def login(self) -> tuple[str, str]:
        parts = urlsplit(self.url.get_secret_value())
        password = self.password.get_secret_value() if self.password else unquote(parts.password or "")
        return self.username or unquote(parts.username or ""), password

    def location(self) -> str | Path:
        """What to open. A URL holds the password, so it must never be shown."""
        url = self.url.get_secret_value()
        if "://" not in url:
            return Path(url)
        parts = urlsplit(url)
        username, password = self.login()
        login = f"{quote(username, safe='')}:{quote(password, safe='')}@" if username else ""
        return parts._replace(netloc=login + parts.netloc.rpartition("@")[2]).geturl()
