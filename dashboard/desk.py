"""What every route has at hand."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from broker.connection import Broker
from broker.presence import present
from configs.secrets import dashboard_token
from configs.settings import Settings
from dashboard.search import PictureIndex
from domain.incident import Incident
from domain.labels import ACTIVITIES, FAULTS
from incidents.database import reading
from incidents.queries import Queries
from prototypes.banks import Kind, load_banks


class Desk:
    def __init__(self, settings: Settings, broker: Broker) -> None:
        self.settings = settings
        self.broker = broker
        self.token = dashboard_token(settings)
        self.labels = _labels(settings)
        """Those that an operator can give."""
        self.pictures = PictureIndex()
        self.failed_sign_ins_s: dict[str, list[float]] = {}

    @contextmanager
    def queries(self) -> Iterator[Queries]:
        with reading(self.settings.data_dir) as connection:
            yield Queries(connection)

    def incident(self, incident_id: str) -> Incident:
        with self.queries() as queries:
            for incident in queries.these([incident_id]):
                return incident
        raise HTTPException(404, "id: there is no such incident. It may have been deleted for its age.")

    def cameras(self) -> list[str]:
        return list(
            dict.fromkeys([*self.settings.cameras, *(name for it in present(self.broker) for name in it.cameras)])
        )

    def known(self, camera: str) -> str:
        if camera not in self.cameras():
            raise HTTPException(404, "camera: there is none of that name.")
        return camera

    def media(self, name: str | None) -> Path | None:
        """The file, if it is evidence and is still there."""
        if not name or "\0" in name or len(name) > 200:
            return None
        path = (self.settings.data_dir / name).resolve()
        return path if path.is_relative_to((self.settings.data_dir / "evidence").resolve()) and path.is_file() else None


def _labels(settings: Settings) -> list[str]:
    banks = load_banks(settings.semantic.banks, settings.semantic.classes)
    anomalies = {label for label, bank in banks.items() if bank.kind is Kind.ANOMALY} | {
        *settings.models.classes.values()
    }
    return [*ACTIVITIES[:3], *sorted(anomalies - {*FAULTS, *ACTIVITIES})]


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


AtDesk = Annotated[Desk, Depends(_desk)]
