"""The processes that `up` runs, and the settings that each one depends on."""

import json
import sys
from typing import NamedTuple

from configs.settings import Settings
from domain.presence import Queue, Role

_OF_EVERYONE = {"log_level", "redis_url", "video_redis_url", "data_dir"}
_OF_WORKERS = {"models", "detection", "paper", "semantic", "memovad", "learning"}
_OF_ALERTS = {"notify", "heartbeat_url", "dashboard", "retention", "mqtt", "email", "severity"}
_ALL = set(Settings.model_fields) - {"workers", "profile"}
_READS = {
    Role.COORDINATOR: _ALL - _OF_WORKERS,
    Role.EVENT: _ALL - _OF_ALERTS - {"models", "detection", "paper", "learning", "monitor"},
    Role.MONITOR: _ALL - _OF_ALERTS,
    Role.DASHBOARD: _ALL,
    Role.WORKER: _OF_EVERYONE | _OF_WORKERS,
}


class Hand(NamedTuple):
    """One process. Two that are equal would behave alike."""

    role: Role
    queue: Queue | None
    number: int
    basis: str

    @property
    def name(self) -> str:
        return f"{self.queue} {self.role}" if self.queue else self.role

    @property
    def command(self) -> list[str]:
        options = ["--queues", self.queue.value] if self.queue else []
        return [sys.executable, "-P", "-m", self.role.module, *options, "--supervised"]


def crew_for(settings: Settings) -> dict[str, Hand]:
    """By a key that stays the same from one edit of the settings to the next."""
    values = json.loads(settings.with_secrets_as_json())
    wanted: list[tuple[Role, Queue | None, int]] = [(Role.WORKER, Queue.FAST, it) for it in range(settings.workers)]
    wanted += [(role, None, 0) for role in (Role.COORDINATOR, Role.EVENT, Role.MONITOR, Role.DASHBOARD)]
    wanted += [(Role.WORKER, Queue.SEMANTIC, 0)] * settings.semantic.enabled
    return {str(it): Hand(*it, json.dumps([values[key] for key in sorted(_READS[it[0]])])) for it in wanted}
