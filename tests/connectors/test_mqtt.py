"""On a real mosquitto. With no event agent, a verdict comes at the deadline."""

import json
import subprocess
import time

import pytest

from tests.rigs.peers import Mosquitto
from tests.rigs.processes import eventually, free_port
from tests.rigs.site import Site

QUICK = {"deadline_s": 2, "after_s": 1}
CAMERA = "nightporter/cameras/gate"


@pytest.fixture
def mosquitto(processes):
    return Mosquitto(processes)


def site_on(mosquitto, processes, redis_url, staged, **mqtt):
    cameras = {"gate": {"url": staged["gate"]}}
    return Site(processes, redis_url, cameras=cameras, alarms=QUICK, mqtt={"url": mosquitto.url} | mqtt)


def test_a_frigate_review_that_becomes_an_alert_gets_one_verdict(mosquitto, processes, redis_url, staged):
    """F33."""
    mosquitto.start()
    site = site_on(mosquitto, processes, redis_url, staged, frigate=True)
    site.start()
    site.wait_until_ready()
    review = {"id": "1.5-abc", "camera": "gate", "start_time": time.time(), "data": {"objects": ["person"]}, "more": 1}
    mosquitto.publish("frigate/reviews", "not JSON")
    for kind, severity in (("new", "detection"), ("update", "alert"), ("update", "alert"), ("end", "alert")):
        mosquitto.publish("frigate/reviews", {"type": kind, "before": review, "after": review | {"severity": severity}})
    assert [(it["alarm_id"], it["verdict"]) for it in site.heard(2.5)] == [("1.5-abc", "confirmed")]
    assert json.loads(mosquitto.last(f"{CAMERA}/verdict"))["verdict"] == "confirmed"
    assert mosquitto.last(f"{CAMERA}/snapshot").startswith(b"\xff\xd8")
    assert site.overview().counters["malformed_mqtt_messages"] == 1
    mosquitto.publish(f"{CAMERA}/armed/set", "OFF")
    eventually(lambda: mosquitto.last(f"{CAMERA}/armed") == b"OFF")


def test_a_broker_that_starts_late_and_restarts_loses_nothing_and_replays_nothing(
    mosquitto, processes, redis_url, staged
):
    """F30 and F31."""
    door = {"topic": "zigbee/+/door", "camera": "gate", "type": "door", "field": "contact", "when": "false"}
    site = site_on(mosquitto, processes, redis_url, staged, sensors=[door])
    coordinator = site.start("coordinator")
    eventually(lambda: "can't be reached" in site.overview().sources.get("mqtt", ""))
    for life in ("first", "second"):
        mosquitto.start()
        eventually(lambda: mosquitto.last("nightporter/availability") == b"online")
        assert json.loads(mosquitto.last("homeassistant/device/nightporter_gate/config"))["components"]
        eventually(lambda: mosquitto.last(f"{CAMERA}/health") == b"ok")
        mosquitto.publish("nightporter/alarms", {"camera": "gate", "note": life}, retain=True)
        if life == "first":
            eventually(site.heard)
            mosquitto.kill()
    eventually(lambda: len(site.heard()) == 2)
    coordinator.kill()
    eventually(lambda: mosquitto.last("nightporter/availability") == b"offline")
    for contact in (True, False):
        mosquitto.publish("zigbee/hall/door", {"contact": contact})
    site.start("coordinator")
    eventually(lambda: len(site.heard()) == 3)
    sent = [json.loads(fields[b"alarm"]) for _, fields in site.redis.xrange("nightporter:alarms")]
    assert [it.get("note") or (it["type"], it["time"]) for it in sent] == ["first", "second", ("door", "unknown")]


def test_tls_and_a_login(mosquitto, processes, redis_url, staged, tmp_path):
    for command in (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=x "
        "-addext subjectAltName=IP:127.0.0.1",
        "mosquitto_passwd -c -b logins night p@ss#1",
    ):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    port = free_port()
    mosquitto.start("user root", "password_file logins", f"listener {port} 127.0.0.1", "certfile cert", "keyfile key")
    mosquitto.url = f"mqtts://127.0.0.1:{port}"
    for password, health in (("wrong", "refused"), ("p@ss#1", "ok")):
        site = site_on(mosquitto, processes, redis_url, staged, username="night", password=password, ca_file="cert")
        coordinator = site.start("coordinator")
        eventually(lambda site=site, health=health: health in site.overview().sources.get("mqtt", ""))
        coordinator.terminate()
        assert (coordinator.wait(), password in processes.log(coordinator)) == (0, False)
