"""Commands to the coordinator, and its word to everybody else."""

from broker.codec import decode, encode
from broker.connection import PREFIX, Broker
from broker.streams import Entry
from domain.standing import Command, Standing

COMMANDS = f"{PREFIX}commands"
_STANDING = f"{PREFIX}standing"


def send_command(broker: Broker, command: Command) -> None:
    broker.main.xadd(COMMANDS, {"data": encode(command)})


def command_in(entry: Entry) -> Command:
    return decode(Command, entry.fields.get(b"data", b""))


def proclaim(broker: Broker, standing: Standing) -> None:
    broker.main.set(_STANDING, encode(standing))


def standing_in(broker: Broker) -> Standing:
    data = broker.main.get(_STANDING)
    return decode(Standing, data) if data else Standing()
