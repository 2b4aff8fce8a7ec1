import json
import re
import signal
import stat
import threading
import time

import jsonschema
import psutil
import pytest
import redis
from ruamel.yaml import YAML

from broker.addresses import private_addresses
from configs.loading import load_settings
from configs.settings import Settings
from nightporter import NightporterError, scan
from nightporter.crew import crew_for
from tests.rigs.peers import Receiver
from tests.rigs.processes import eventually, free_port
from tests.rigs.servers import Relay, start_redis
from tests.test_docs import EXAMPLES


def write(processes, **settings):
    (processes.folder / "nightporter.yaml").write_text(json.dumps({"profile": "objects"} | settings, default=str))


def doctor(processes):
    done = processes.run("nightporter", "doctor", "--json")
    checks = json.loads(done.stdout)["checks"]
    assert all(check["fix"] for check in checks if check["status"] != "ok")
    return done, {check["name"]: check for check in reversed(checks)}


def test_init_writes_a_private_file_that_loads_with_or_without_its_examples(processes):
    url, file = 'rtsp://me:a"b@gate.example/2', processes.folder / "nightporter.yaml"
    assert processes.run("nightporter", "init", "--camera", f"no={url}").returncode == 0
    assert load_settings(file).cameras["no"].url.get_secret_value() == url
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    file.write_text(text := re.sub(r"(?m)^#(?=  )|^# (?=timezone)", "", file.read_text()))
    assert (len(load_settings(file).cameras), len(load_settings(file).notify)) == (2, 2)
    assert (processes.run("nightporter", "init").returncode, file.read_text()) == (2, text)


def test_the_schema_takes_the_docs_examples_and_refuses_a_misspelt_key(processes):
    schema = json.loads(processes.run("nightporter", "schema").stdout)
    for example in EXAMPLES:
        jsonschema.validate(YAML(typ="safe").load(example), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"cameras": {"gate": {"url": "a.mp4", "wach": True}}}, schema)


def test_doctor_names_each_failure_with_its_fix_and_no_password(processes, staged, ffmpeg, rtsp):
    large = ffmpeg(staged["yard"], "large.mp4", "-t", "5", "-s", "1920x1080", "-g", "40", "-preset", "ultrafast")
    locked = {"url": rtsp.serve(staged["gate"], "locked"), "username": "admin", "password": "hunter2"}
    write(
        processes,
        redis_url=start_redis(processes),
        cameras={"good": {"url": staged["gate"]}, "large": {"url": large}, "locked": locked},
        notify=[{"webhook": f"http://127.0.0.1:{free_port()}/hunter2"}, {"url": "nonsense://hunter2"}],
    )
    done, checks = doctor(processes)
    failed = {name for name, check in checks.items() if check["status"] == "failed"}
    assert (done.returncode, failed) == (1, {"redis", "camera locked", "notifier 1", "notifier 2"})
    assert "appendfsync always" in checks["redis"]["fix"]
    assert "password" in checks["camera locked"]["fix"]
    assert all(word in checks["camera large"]["fix"] for word in ("substream", "GOP"))
    assert checks["camera good"]["status"] == "ok"
    assert "hunter2" not in done.stdout + done.stderr


def test_doctor_reports_wrong_settings_as_a_check(processes):
    write(processes, camras={})
    done, checks = doctor(processes)
    assert (done.returncode, checks["settings"]["status"]) == (2, "failed")


def test_only_the_processes_that_read_a_setting_depend_on_it():
    def affected(**edit):
        before = crew_for(Settings())
        return {hand.name for key, hand in crew_for(Settings(**edit)).items() if before.get(key) != hand}

    assert affected(notify=["json://127.0.0.1"]) == {"coordinator", "dashboard"}
    assert affected(cameras={"gate": {"url": "a.mp4"}}) == {"coordinator", "event", "monitor", "dashboard"}
    assert affected(workers=2) == {"fast worker"}
    assert affected(detection={"sure": 0.7}) >= {"fast worker"}


def test_up_follows_edits_refuses_bad_ones_and_loses_no_alarm(processes, staged, rtsp):
    def edit(words, **more):
        before = processes.log(up).count(words)
        write(processes, **settings | more)
        eventually(lambda: processes.log(up).count(words) > before, 90)

    def raise_alarms():
        while not done.wait(0.25):
            sent.append(str(len(sent)))
            server.publish("nightporter:alarms", json.dumps({"camera": "gate", "id": sent[-1]}))

    def verdict(camera):
        return json.loads(processes.run("nightporter", "alarm", camera, "--wait").stdout)["verdict"]

    url, sent, done = rtsp.serve(staged["gate"]), [], threading.Event()
    with Relay(rtsp.port) as relay, Receiver() as receiver:
        gate = {"gate": {"url": url.replace(str(rtsp.port), str(relay.port))}}
        settings = {"cameras": gate, "dashboard": {"port": free_port()}}
        write(processes, **settings)
        up = processes.start("nightporter", "up")
        eventually(lambda: "Ready" in processes.log(up), 120)
        assert (doctor(processes)[1]["camera gate"]["status"], relay.connections) == ("ok", 1)
        server = redis.Redis.from_url(private_addresses(processes.folder / "data").main)
        (heard := server.pubsub(ignore_subscribe_messages=True)).subscribe("nightporter:verdicts")
        (raising := threading.Thread(target=raise_alarms)).start()
        try:
            children = psutil.Process(up.pid).children()
            edit("was refused", camras={})
            assert children == psutil.Process(up.pid).children()
            edit("was refused", notify=["nonsense://"])
            settings |= {"cameras": gate | {"door": {"url": staged["gate"]}}}
            edit("are in use", notify=[{"webhook": f"http://{receiver.address}"}])
        finally:
            done.set()
            raising.join()
        time.sleep(2)
        assert verdict("door") == "confirmed"
        eventually(lambda: receiver.bodies)
        verdicts = {}

        def all_are_heard():
            while message := heard.get_message(timeout=0.1):
                told = json.loads(message["data"])
                verdicts[told["alarm_id"]] = told["verdict"]
            return set(sent) <= set(verdicts)

        eventually(all_are_heard)
        assert "dismissed" not in verdicts.values()
        assert any("agents.worker" in child.cmdline() for child in children if child.is_running())
        up.send_signal(signal.SIGINT)
        assert up.wait(10) == 0


def test_the_api_scans_and_writes_nothing_unless_asked(staged, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    seen, missing = scan([staged["gate"], "gone.mp4"], profile="objects").files
    assert (seen.incidents[0].label, bool(missing.error)) == ("person_detected", True)
    assert (list(tmp_path.iterdir()), capsys.readouterr().out) == ([], "")
    with pytest.raises(NightporterError, match="profile"):
        scan(staged["gate"], profile="nonsense")


def test_the_shell_completes_commands(processes):
    line = "_NIGHTPORTER_COMPLETE=complete_bash COMP_WORDS='nightporter doc' COMP_CWORD=1 nightporter"
    assert processes.run("sh", "-c", line).stdout.split() == ["doctor"]
