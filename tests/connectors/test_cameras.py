"""Alarms from cameras and recorders themselves, against mocks: ONVIF, e-mail and pushes."""

import json
import smtplib
import time
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from configs.loading import load_settings
from connectors import mail
from connectors.pushes import alarm_in_push
from domain.errors import MessageError
from tests.rigs.peers import OnvifCamera
from tests.rigs.processes import eventually, free_port
from tests.rigs.site import Site

ALERT = """<?xml version="1.0" encoding="UTF-8"?>
<EventNotificationAlert version="2.0" xmlns="http://www.hikvision.com/ver20/XMLSchema">
<eventType>{}</eventType><eventState>{}</eventState></EventNotificationAlert>"""


def alarms_of(site):
    return [json.loads(fields[b"alarm"]) for _, fields in site.redis.xrange("nightporter:alarms")]


def test_onvif_events_go_on_after_a_reboot(processes, redis_url):
    """F32."""
    with OnvifCamera() as camera:
        own = {"url": "rtsp://127.0.0.1:1/", "onvif": camera.address, "username": "admin", "password": "x"}
        site = Site(processes, redis_url, cameras={"gate": own})
        site.start("coordinator")
        eventually(lambda: site.overview().sources == {"onvif gate": "ok"})
        camera.happen("RuleEngine/CellMotionDetector/Motion")
        camera.happen("RuleEngine/CellMotionDetector/Motion", "false")
        eventually(lambda: alarms_of(site))
        camera.reboot()
        eventually(lambda: camera.subscriptions == 2)
        camera.happen("RuleEngine/TamperDetector/Tamper")
        eventually(lambda: len(alarms_of(site)) > 1)
    assert [it["type"] for it in alarms_of(site)] == ["motion", "tamper"]


def test_camera_add_writes_the_substream_and_keeps_the_comments(processes, rtsp, staged):
    (file := processes.folder / "nightporter.yaml").write_text("# Mine.\ntimezone: UTC  # for now\n")
    with OnvifCamera(url := rtsp.serve(staged["gate"], "locked")) as camera:
        login = "--username", rtsp.USER, "--password", rtsp.PASSWORD
        done = processes.run("nightporter", "camera", "add", camera.address, "--name", "gate", *login)
    assert done.returncode == 0, done.stderr
    gate = load_settings(file).cameras["gate"]
    assert (gate.url.get_secret_value(), gate.login(), gate.onvif) == (url, (rtsp.USER, rtsp.PASSWORD), camera.address)
    assert file.read_text().startswith("# Mine.\ntimezone: UTC  # for now\n")


def test_mail_needs_the_login_and_its_address_names_the_camera(processes, redis_url):
    """F34."""
    port, message = free_port(), EmailMessage()
    site = Site(processes, redis_url, email={"port": port, "password": "pw"}, cameras={"Back Gate": {"url": "a.mp4"}})
    site.start("coordinator")
    eventually(lambda: site.overview().sources == {"email": "ok"})
    local = time.strftime("%Y-%m-%d,%H:%M:%S", time.gmtime(time.time() + 5.5 * 3600 - 8))
    message.set_content(f"EVENT TYPE:    Motion Detected\r\nEVENT TIME:    {local}\r\n", cte="base64")
    with smtplib.SMTP("127.0.0.1", port, "nvr") as client:
        with pytest.raises(smtplib.SMTPSenderRefused):
            client.send_message(message, "nvr@nvr.example", "back_gate@np.example")
        with pytest.raises(smtplib.SMTPAuthenticationError):
            client.login("nightporter", "wrong")
    with smtplib.SMTP("127.0.0.1", port, "nvr") as client:
        client.ehlo()
        client.user, client.password = "nightporter", "pw"
        client.auth("LOGIN", client.auth_login, initial_response_ok=False)
        client.send_message(message, "nvr@nvr.example", "back_gate@np.example")
    (alarm,) = alarms_of(site)
    assert (alarm["camera"], alarm["type"]) == ("Back Gate", "motion")
    assert time.time() - alarm["time"] == pytest.approx(9, abs=3)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("", "motion"),
        (ALERT.format("VMD", "active"), "motion"),
        (f"--a\r\nContent-Type: text/xml\r\n\r\n{ALERT.format('shelteralarm', 'active')}\r\n--a\r\n\xff\xd8", "tamper"),
        (ALERT.format("IO", "active"), "IO"),
        (ALERT.format("videoloss", "inactive"), None),
    ],
)
def test_what_a_push_means(body, kind):
    """F34."""
    alarm = alarm_in_push("gate", "", body.encode("latin-1"))
    assert (alarm and (alarm.type or "motion")) == kind


def test_entities_in_a_push_are_not_expanded():
    with pytest.raises(MessageError):
        alarm_in_push("gate", "", ('<!DOCTYPE a [<!ENTITY x "VMD">]>' + ALERT.format("&x;", "active")).encode())


@given(st.lists(st.binary(max_size=12) | st.sampled_from([
    b"Content-Type: ", b"multipart/mixed; boundary=a", b"text/plain; charset=", b"\r\n", b"--a", b"Date: ",
    b"Subject: =?",
    b"EVENT TYPE: ", b"EVENT TIME: 9999-99-99,1:2:3",
    b"Content-Transfer-Encoding: base64", ALERT.encode(), b"<", b"&",
])).map(b"".join))  # fmt: skip
def test_no_mail_or_push_breaks_its_parser(content):
    assert (alarm := mail.alarm_in("gate", "", content, 0)) is None or alarm.as_json()
    try:
        assert (alarm := alarm_in_push("gate", "", content)) is None or alarm.camera == "gate"
    except MessageError as error:
        assert "body" in str(error)
