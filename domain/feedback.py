"""What an operator's mark teaches."""

from collections.abc import Iterator

from domain.assessment import Embedding
from domain.incident import Incident
from domain.value import Message, Value

REAL, FALSE = "real", "false"


class Correction(Value):
    id: str
    camera: str
    label: str
    is_there: bool
    embedding: Embedding


class Corrections(Message):
    items: tuple[Correction, ...] = ()


def corrections_in(incident: Incident, embedding: Embedding) -> Iterator[Correction]:
    """Another label says two things: that it was this, and that it was not what it had been called."""
    said = {incident.label: incident.mark == REAL}
    if incident.mark and incident.mark not in (REAL, FALSE):
        said[incident.mark] = True
    for label, is_there in said.items():
        key = f"{incident.id[:12]}-{label}-{is_there:d}"
        yield Correction(id=key, camera=incident.camera, label=label, is_there=is_there, embedding=embedding)
