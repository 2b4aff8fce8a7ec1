import base64
import resource
import sqlite3
import time

import pytest
from standardwebhooks import Webhook

from tests.rigs.peers import Receiver
from tests.rigs.processes import eventually
from tests.rigs.site import Site

QUICK = {"deadline_s": 2, "after_s": 1}
MARKUP = "<b>gate</b>"


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


def test_a_notification_has_the_picture_a_sentence_a_link_and_a_signature(processes, redis_url, staged, receiver):
    with Receiver() as apprise, Receiver() as heartbeat:
        routes = [{"webhook": f"http://{receiver.address}"}, {"url": f"json://{apprise.address}?format=html"}]
        cameras = {MARKUP: {"url": staged["gate"], "watch": False}}
        site = Site(processes, redis_url, cameras=cameras, notify=routes, heartbeat_url=f"http://{heartbeat.address}")
        site.start()
        site.wait_until_ready()
        verdict = site.verdict_on(MARKUP)
        eventually(lambda: receiver.taken and apprise.taken and heartbeat.taken)
        assert processes.run("nightporter", "notify", "--test").stdout.count("sent") == 2
    headers, body = receiver.taken[0]
    data = Webhook((site.data_dir / "webhook_secret").read_text().strip()).verify(body, dict(headers))["data"]
    assert (data["title"], data["link"]) == (f"Person at {MARKUP}", f"{site.url}/incidents/{verdict['incident_id']}")
    assert base64.b64decode(data["snapshot_jpeg"]) == base64.b64decode(apprise.bodies[0]["attachments"][0]["base64"])
    assert "&lt;b&gt;gate" in apprise.bodies[0]["message"]
    assert MARKUP not in apprise.bodies[0]["message"]


def test_a_receiver_that_is_down_for_a_minute_gets_everything_under_the_same_ids(processes, redis_url, receiver):
    """F35, with the coordinator killed halfway."""
    site = Site(processes, redis_url, alarms=QUICK, notify=[{"webhook": f"http://{receiver.address}"}])
    coordinator, receiver.status = site.start("coordinator"), 429
    site.wait_for("coordinator")
    for number in range(200):
        site.raise_alarm(f"camera {number % 5}")
    time.sleep(30)
    coordinator.kill()
    site.start("coordinator")
    time.sleep(30)
    receiver.status = 200
    eventually(lambda: len(receiver.taken) == 5, 30)
    assert {it["webhook-id"] for it, _ in receiver.taken} == {it["webhook-id"] for it, _ in receiver.refused}
    assert len(receiver.refused) <= 62


@pytest.mark.parametrize("trouble", ["locked", "full"])
def test_a_database_that_cannot_be_written_still_alerts_and_loses_nothing(processes, redis_url, receiver, trouble):
    """F25 and F26."""
    site = Site(processes, redis_url, alarms=QUICK, notify=[{"webhook": f"http://{receiver.address}"}])
    coordinator = site.start("coordinator")
    site.wait_for("coordinator")
    other = sqlite3.connect(site.data_dir / "nightporter.db")
    if trouble == "locked":
        other.execute("BEGIN IMMEDIATE")
    else:
        resource.prlimit(coordinator.pid, resource.RLIMIT_FSIZE, (8192, resource.RLIM_INFINITY))
    alarm_id = site.raise_alarm("gate")
    eventually(lambda: receiver.taken, 20)
    assert "database can't be written" in receiver.bodies[0]["data"]["text"]
    assert site.incidents() == site.heard() == []
    other.rollback()
    resource.prlimit(coordinator.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert site.verdict_of(alarm_id)["verdict"] == "unverified"
