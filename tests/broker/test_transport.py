import threading
import time

import msgpack
import pytest

from broker import tasks
from broker.alarms import ALARMS, append_alarm, trim_alarms
from broker.streams import GRACE_S, Consumer, Entry
from broker.video import get_clip, put_clip
from connectors.channel import ChannelCopier
from domain.errors import MessageError, VideoError
from domain.task import Task, TaskKind
from domain.video import Chunk, Clip, Packet, Piece, Span, VideoFormat
from tests.rigs.processes import eventually

CHUNK = Chunk(format=VideoFormat(codec="h264", width=2, height=2), packets=(Packet(0, b"\xff" * 9999, True),))


def test_a_dead_workers_task_goes_to_one_heir(broker):
    dead, heir, rival = (Consumer(broker, "workers", name, [tasks.WATCHES]) for name in ("dead", "heir", "rival"))
    dead.join()
    tasks.send_task(broker, task := Task(kind=TaskKind.WATCH, camera="gate", video=()))
    assert (len(dead.read(0.1)), heir.read(0.1)) == (1, [])
    assert heir.inherit({"heir", "rival"}) == rival.inherit({"heir", "rival"}) == []  # it may only be slow to return
    time.sleep(GRACE_S)
    assert [(tasks.task_in(entry), deaths) for entry, deaths in heir.inherit({"heir", "rival"})] == [(task, 1)]
    assert rival.inherit({"heir", "rival"}) == []


def test_a_message_of_another_version_is_refused():
    data = Task(kind=TaskKind.WATCH, camera="gate", video=()).model_dump() | {"version": 2}
    with pytest.raises(MessageError, match="another version"):
        tasks.task_in(Entry("queue", "1-0", {b"data": msgpack.packb(data)}))


def test_overlapping_clips_share_their_chunks_until_they_expire(broker):
    clip = Clip((Piece("a", CHUNK, 5.0),), Span(5, 6))
    refs = [put_clip(broker, clip) for _ in range(3)]
    assert (get_clip(broker, refs[2]), len(broker.video.keys())) == (clip, 1)
    broker.video.flushall()
    with pytest.raises(VideoError):
        get_clip(broker, refs[0])


def test_trimming_spares_alarms_that_are_not_yet_stored(broker):
    consumer = Consumer(broker, "coordinator", "coordinator", [ALARMS])
    consumer.join()
    for number in range(1, 401):
        broker.main.xadd(ALARMS, {"alarm": "{}"}, id=f"{number}-0")
    for entry in consumer.read(0.1, 300)[:250]:
        consumer.acknowledge([entry])
    append_alarm(broker, b"{}")
    trim_alarms(broker, "coordinator")
    assert 151 <= broker.main.xlen(ALARMS) < 401
    assert broker.main.xrange(ALARMS, "251-0", "251-0")


@pytest.mark.parametrize("payload", [str, lambda number: "the same"], ids=["different", "identical"])
def test_the_channel_is_copied_exactly_once_as_listeners_come_and_go(broker, payload):
    def listen():
        copier, stop = ChannelCopier(broker), threading.Event()
        threads.append(threading.Thread(target=copier.run, args=[stop], daemon=True))
        threads[-1].start()
        eventually(lambda: copier.is_listening)
        return stop

    threads = []
    stops = [listen(), listen()]
    for number in range(60):
        broker.main.publish(ALARMS, payload(number))
        if number % 20 == 10:
            eventually(lambda number=number: broker.main.xlen(ALARMS) > number)
            stops.pop(0).set()
            stops.append(listen())
    time.sleep(0.7)
    for stop in stops:
        stop.set()
    for thread in threads:
        thread.join()
    copied = [fields[b"alarm"].decode() for _, fields in broker.main.xrange(ALARMS)]
    assert sorted(copied) == sorted(map(payload, range(60)))
