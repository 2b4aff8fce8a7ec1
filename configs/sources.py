"""Settings for the ways that alarms come in."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, field_validator

from configs.notify import Names
from configs.section import Section
from domain.alarm import MOTION

Topic = Annotated[str, Field(pattern=r"^((\+|[^/#+]*)/)*(#|\+|[^/#+]*)$", min_length=1)]
Prefix = Annotated[str, Field(pattern=r"^[^#+]+$"), AfterValidator(lambda it: it.rstrip("/"))]


class Sensor(Section):
    topic: Topic = Field(description="Each message on it that is no all-clear is an alarm.")
    camera: str = Field(description="The camera that can see the sensor's place.")
    type: str = Field("sensor", description=f"Only `{MOTION}`, and a camera's `sensors_in_view`, can be dismissed.")
    field: str | None = Field(None, description="For a JSON payload: the key that holds the state.")
    when: Names = Field(
        [], description="The states that are an alarm. Left out: all but off, 0, false, closed and such."
    )


class MqttSettings(Section):
    url: SecretStr | None = Field(None, description="`mqtt://HOST:1883`, or `mqtts://` for TLS.")
    username: str | None = Field(None, description="The broker's login, unless it is in the URL.")
    password: SecretStr | None = Field(None, description="As you would type it.")
    ca_file: Path | None = Field(None, description="For a broker whose certificate is your own.")
    prefix: Prefix = Field("nightporter", description="Of our topics. Each installation on a broker needs its own.")
    frigate: bool = Field(False, description="Verify Frigate's review alerts.")
    frigate_prefix: Prefix = Field("frigate", description="Frigate's `topic_prefix`.")
    home_assistant: bool = Field(True, description="Announce the cameras to Home Assistant.")
    sensors: list[Sensor] = []

    @field_validator("url")
    @classmethod
    def _is_mqtt(cls, url: SecretStr | None) -> SecretStr | None:
        try:
            parts = urlsplit(url.get_secret_value() if url else "mqtt://any")
            is_right = parts.scheme in ("mqtt", "mqtts") and parts.hostname and parts.port != 0
        except ValueError:
            is_right = False
        if not is_right:
            raise ValueError("it must be like mqtt://HOST:1883. Give a login as `username` and `password`")
        return url


class EmailSettings(Section):
    port: int | None = Field(None, ge=1, le=65535, description="Left out, no e-mail is taken.")
    host: str = Field("127.0.0.1", description="`0.0.0.0` lets recorders on other machines in.")
    username: str = Field("nightporter", description="What a recorder logs in with.")
    password: SecretStr | None = Field(None, min_length=1, description="It is needed. It travels unencrypted.")
