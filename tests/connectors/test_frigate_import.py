from configs.loading import load_settings

CONFIG = """
mqtt: {host: broker.example, user: frigate, password: '{FRIGATE_MQTT}', topic_prefix: nvr}
detectors: {coral: {type: edgetpu}}
detect: {width: 1000, height: 500}
cameras:
  drive:
    ffmpeg:
      inputs:
        - {path: 'rtsp://127.0.0.1:8554/drive', roles: [record]}
        - {path: 'rtsp://127.0.0.1:8554/drive_sub', roles: [detect]}
    motion: {mask: ['0,0,500,0,500,50', '1,2,3']}
    objects: {mask: {roof: {coordinates: '0.5,0,1,0,1,0.2'}}}
    zones:
      path: {coordinates: '0,0.5,1,1,1,0.5,0,1'}
      street: {coordinates: '0,0,1,0,1,0.3'}
    review: {alerts: {required_zones: path}}
  door:
    ffmpeg: {inputs: [{path: 'rtsp://admin:p@ss#1@door.example:554/s?x=1', roles: [detect]}]}
    zones: {step: {coordinates: '0,0,1,0,1,1'}}
  old:
    ffmpeg: {inputs: [{path: 'rtmp://old.example/live', roles: [detect]}]}
"""


def test_cameras_zones_and_masks_are_carried_over_and_the_rest_is_listed(processes, monkeypatch):
    (processes.folder / "config.yml").write_text(CONFIG)
    done = processes.run("nightporter", "import", "frigate", "config.yml", "--host", "nvr.example")
    assert done.returncode == 0, done.stderr
    assert all(word in done.stderr for word in ("detectors", "old: left out", "mask 2", "street", "FRIGATE_MQTT"))
    monkeypatch.setenv("FRIGATE_MQTT", "secret")
    settings = load_settings(processes.folder / "nightporter.yaml")
    drive, door = settings.cameras.values()
    assert (drive.location(), door.login()) == ("rtsp://nvr.example:8554/drive_sub", ("admin", "p@ss#1"))
    assert drive.motion_masks == {"1": ((0, 0), (0.5, 0), (0.5, 0.1))}
    assert (list(drive.zones), list(drive.masks), list(door.zones)) == (["path"], ["roof"], ["step", "everywhere"])
    assert (settings.mqtt.frigate_prefix, settings.mqtt.password.get_secret_value()) == ("nvr", "secret")
