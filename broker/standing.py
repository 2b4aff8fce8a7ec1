"""Commands to the coordinator, and its word to everybody else."""

import time

from broker.codec import decode, encode
from broker.connection import PREFIX, Broker
from broker.streams import Entry
from domain.errors import NightporterError
from domain.feedback import Corrections
from domain.standing import Command, Standing

COMMANDS = f"{PREFIX}commands"
_STANDING = f"{PREFIX}standing"
_CORRECTIONS = f"{PREFIX}corrections"
PATIENCE_S = 5


def send_command(broker: Broker, command: Command) -> None:
    broker.main.xadd(COMMANDS, {"data": encode(command)})


def command_in(entry: Entry) -> Command:
    return decode(Command, entry.fields.get(b"data", b""))


def proclaim(broker: Broker, standing: Standing) -> None:
    broker.main.set(_STANDING, encode(standing))


def standing_in(broker: Broker) -> Standing:
    data = broker.main.get(_STANDING)
    return decode(Standing, data) if data else Standing()


def have_obeyed(broker: Broker, command: Command) -> Standing:
    """Sends it, and waits."""
    send_command(broker, command)
    give_up_s = time.monotonic() + PATIENCE_S
    while command.id not in (standing := standing_in(broker)).obeyed:
        if time.monotonic() > give_up_s:
            raise NightporterError("The coordinator did not answer. The command waits in Redis until it runs.")
        time.sleep(0.02)
    return standing


def teach(broker: Broker, corrections: Corrections) -> None:
    broker.main.set(_CORRECTIONS, encode(corrections))


def corrections_at(broker: Broker) -> Corrections:
    data = broker.main.get(_CORRECTIONS)
    return decode(Corrections, data) if data else Corrections()
