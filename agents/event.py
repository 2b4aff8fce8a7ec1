"""Holds the one connection to each camera, and turns alarms into tasks with their video."""

from contextlib import suppress

from agents.inquiry import Inquiries
from agents.process import Process, options, run
from agents.roster import Roster
from broker.alarms import alarm_in, alarms_after, claim
from connectors.channel import ChannelCopier
from domain.errors import MessageError
from domain.presence import Role

START_S = 3.0
"""Alarms that are waiting as it starts are kept until it holds their cameras, or for this long."""


class EventAgent:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._broker = process.broker
        self._roster = Roster(process)
        self._inquiries = Inquiries(self._broker, process.settings.alarms)
        self._last_id = f"{round((self._broker.now_s() - process.settings.alarms.deadline_s) * 1000)}-0"
        copier = ChannelCopier(self._broker)
        process.describe = lambda: {
            "is_ready": copier.is_listening,
            "offers": tuple(process.settings.cameras),
            "cameras": {name: post.status() for name, post in self._roster.posts.items()},
        }
        process.keep(lambda: copier.run(process.stop))
        process.keep(self._roster.run)
        process.keep(self._serve)

    def _serve(self) -> None:
        self._roster.has_tried.wait(START_S)
        while not self._process.stop.is_set():
            entries = alarms_after(
                self._broker, self._last_id, min(self._inquiries.next_due_s - self._broker.now_s(), 1)
            )
            posts, alarms = self._roster.posts, []
            for entry in entries:
                with suppress(MessageError):  # the coordinator logs and counts it
                    alarms.append(alarm_in(entry))
            for alarm in claim(self._broker, [alarm for alarm in alarms if alarm.camera in posts]):
                self._inquiries.open(posts[alarm.camera], alarm)
            self._last_id = entries[-1].id if entries else self._last_id
            self._inquiries.send_due()


if __name__ == "__main__":
    run(Role.EVENT, options(Role.EVENT, __doc__).parse_args(), EventAgent)
