"""Settings for one camera."""

from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator

from configs.section import Section

SCHEMES = ("rtsp", "rtsps", "http", "https")
_AMBIGUOUS = (
    "this URL is ambiguous, as it is when a password holds one of @ # / ? %. "
    "Take the login out of it and give it as `username` and `password`; write any other @ as %40"
)


class CameraSettings(Section):
    url: SecretStr = Field(description="`rtsp://`, `http(s)://`, or a video file, which then loops in real time.")
    username: str | None = Field(None, description="The camera's login.")
    password: SecretStr | None = Field(None, description="As you would type it, with nothing escaped.")
    watch: bool = Field(True, description="False: alarms and health only.")
    sensors_in_view: list[str] = Field(
        [], description="Alarm types besides `motion` whose sensor this camera can see, and which it may so dismiss."
    )

    @field_validator("url")
    @classmethod
    def _has_one_reading(cls, secret: SecretStr) -> SecretStr:
        url = secret.get_secret_value().strip()
        scheme, is_url, _ = url.partition("://")
        if not is_url:
            if "@" in url or "password=" in url.lower():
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

    def location(self) -> str | Path:
        """What to open. A URL holds the password, so it must never be shown."""
        url = self.url.get_secret_value()
        if "://" not in url:
            return Path(url)
        parts = urlsplit(url)
        username = self.username or unquote(parts.username or "")
        password = self.password.get_secret_value() if self.password else unquote(parts.password or "")
        login = f"{quote(username, safe='')}:{quote(password, safe='')}@" if username else ""
        return parts._replace(netloc=login + parts.netloc.rpartition("@")[2]).geturl()
