"""Settings for notifications, the dashboard, and how long things are kept."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SecretStr, model_validator

from configs.section import OneOrMore, Section
from domain.incident import Priority
from domain.labels import Category


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Names = Annotated[list[str], OneOrMore]
Categories = Annotated[list[Annotated[Category, BeforeValidator(_lower)]], OneOrMore]


class Route(Section):
    url: SecretStr | None = Field(None, description="Any Apprise URL, such as `ntfy://…` or `mailtos://…`.")
    webhook: SecretStr | None = Field(None, description="Or an address for signed Standard Webhooks.")
    secret: SecretStr | None = Field(None, description="`whsec_…`. Left out: made in `data_dir/webhook_secret`.")
    sites: Names = Field([], description="Only these sites' cameras, and those under `cameras`.")
    cameras: Names = Field([], description="Only these. Faults of Nightporter itself go to every route.")
    categories: Categories = Field([], description="Only these of `activity`, `anomaly` and `fault`.")
    priority: Annotated[Priority, BeforeValidator(_lower)] = Field(
        Priority.NORMAL, description="The lowest that is sent. `low` adds animals and disarmed activity."
    )
    cooldown_s: float | None = Field(
        None,
        ge=0,
        le=86400,
        description="Per camera; what falls in it comes as one summary. Left out: 60, or 0 for a webhook.",
    )
    repeat_s: float | None = Field(None, ge=1, description="High priority is sent this often until it is acknowledged.")

    @model_validator(mode="before")
    @classmethod
    def _a_bare_url_will_do(cls, value: Any) -> Any:
        return {"url": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if bool(self.url) == bool(self.webhook):
            raise ValueError("give either `url` or `webhook`")
        if self.webhook and not self.webhook.get_secret_value().startswith(("http://", "https://")):
            raise ValueError("`webhook` must start with http:// or https://")
        return self


class DashboardSettings(Section):
    host: str = Field("127.0.0.1", description="`0.0.0.0` lets other machines in. Put TLS in front of it then.")
    port: int = Field(8750, ge=1, le=65535, description="For the pages and the HTTP API.")
    token: SecretStr | None = Field(None, min_length=1, description="Left out: made in `data_dir/token`.")
    public_url: str | None = Field(None, pattern=r"^https?://", description="For links in notifications.")

    @property
    def url(self) -> str:
        return (self.public_url or f"http://{self.host}:{self.port}").rstrip("/")


class RetentionSettings(Section):
    days: float = Field(30, gt=0, description="Incidents, alarms and evidence are deleted after this long.")
    real_days: float = Field(365, gt=0, description="The same, for what was marked real or given a label.")
    max_gb: float = Field(20, gt=0, description="Of evidence. The oldest goes first, and what is real goes last.")
