"""Turns Frigate's configuration into our settings, and says what it could not carry over."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import shapely
from pydantic import TypeAdapter, ValidationError

from configs.cameras import CameraSettings
from configs.files import Tree
from configs.shapes import Shape
from domain.labels import COCO_LABELS, in_words

_CARRIED = {"ffmpeg", "detect", "zones", "motion", "objects", "review", "enabled", "onvif"}
_EVERYWHERE = [[0, 0], [1, 0], [1, 1], [0, 1]]
_VARIABLE = re.compile(r"\{(FRIGATE_\w+)\}")


class Translation:
    def __init__(self, config: Tree, host: str | None) -> None:
        """`host` is Frigate's, for the restreams that it reaches on its own machine."""
        self.notes: list[str] = []
        self._config, self._host = config, host
        cameras = {str(name): self._camera(str(name), _tree(it)) for name, it in _tree(config.get("cameras")).items()}
        self.settings = {"cameras": {name: it for name, it in cameras.items() if it}, "mqtt": self._mqtt()}
        self.settings = {section: entries for section, entries in self.settings.items() if entries}
        if others := sorted(map(str, config.keys() - _CARRIED - {"cameras", "mqtt", "go2rtc", "version"})):
            self.notes.append(f"Not carried over: {', '.join(others)}.")
        if variables := sorted(set(_VARIABLE.findall(str(self.settings)))):
            self.notes.append(f"Set these in Nightporter's environment too: {', '.join(variables)}.")

    def _mqtt(self) -> Tree:
        theirs = _tree(self._config.get("mqtt"))
        if not theirs.get("host") or _is_off(theirs):
            self.notes.append("Frigate has no MQTT broker, so its alerts can't be verified.")
            return {}
        url = f"mqtt{'s' * ('tls_ca_certs' in theirs)}://{theirs['host']}:{theirs.get('port', 1883)}"
        names = {
            "user": "username",
            "password": "password",
            "tls_ca_certs": "ca_file",
            "topic_prefix": "frigate_prefix",
        }
        if unsupported := [key for key in ("tls_client_cert", "tls_insecure") if key in theirs]:
            self.notes.append(f"mqtt: not carried over: {', '.join(unsupported)}.")
        return {"url": _ours(url), "frigate": True} | {
            ours: _ours(theirs[it]) for it, ours in names.items() if theirs.get(it)
        }

    def _camera(self, name: str, theirs: Tree) -> Tree | None:
        def inherited(*keys: str) -> Any:
            own, shared = theirs, self._config
            for key in keys:
                own, shared = _tree(own).get(key), _tree(shared).get(key)  # type: ignore[assignment]
            return own or shared

        inputs = [_tree(it) for it in _tree(theirs.get("ffmpeg")).get("inputs") or ()]
        chosen = next((it for it in inputs if "detect" in (it.get("roles") or ())), inputs[0] if inputs else {})
        camera = self._stream(name, str(chosen.get("path", "")))
        if _is_off(theirs) or camera is None:
            self.notes.append(
                f"{name}: left out, because it is disabled or has no RTSP or HTTP stream that can be read."
            )
            return None
        size = inherited("detect", "width"), inherited("detect", "height")
        required = inherited("review", "alerts", "required_zones") or []
        required = re.split(r"\s*,\s*", required) if isinstance(required, str) else required
        wanted = {key: it for key, it in _tree(theirs.get("zones")).items() if key in required or not required}
        zones = dict(self._shapes(f"{name}: zone", wanted, size, is_zone=True))
        if zones and (not required or len(zones) < len(wanted)):
            zones["everywhere"] = _EVERYWHERE
            self.notes.append(
                f"{name}: Frigate alerts outside its zones too. Delete the zone `everywhere` to keep to them."
            )
        shapes = {
            "zones": zones,
            "masks": dict(self._shapes(f"{name}: mask", inherited("objects", "mask"), size)),
            "motion_masks": dict(self._shapes(f"{name}: motion mask", inherited("motion", "mask"), size)),
        }
        if tracked := inherited("review", "alerts", "labels"):
            camera["labels"] = sorted({in_words(COCO_LABELS[it]) for it in tracked if it in COCO_LABELS} | {"person"})
        left = [*theirs.keys() - _CARRIED, *["objects.filters"] * bool(inherited("objects", "filters"))]
        left += [f"the zone {it}, which raises no alert" for it in _tree(theirs.get("zones")).keys() - wanted.keys()]
        left += ["onvif (set `onvif:` to take its own events too)"] * ("onvif" in theirs)
        if left:
            self.notes.append(f"{name}: not carried over: {', '.join(sorted(map(str, left)))}.")
        return camera | {key: it for key, it in shapes.items() if it}

    def _stream(self, name: str, path: str) -> Tree | None:
        if not (match := re.fullmatch(r"(\w+://)(?:([^:/]*):(.*)@)?([^@]*)", path.strip())):
            return None
        scheme, username, password, place = match.groups()
        if (local := re.match(r"127\.0\.0\.1|localhost", place)) and self._host:
            place = self._host + place[local.end() :]
        elif local:
            self.notes.append(
                f"{name}: it uses Frigate's restream on this machine. If Frigate runs elsewhere, give --host."
            )
        camera = {"url": scheme + place} | (
            {"username": unquote(username), "password": unquote(password)} if username else {}
        )
        try:
            CameraSettings.model_validate({key: _VARIABLE.sub("1", it) for key, it in camera.items()})
        except ValidationError:
            return None
        return {key: _ours(it) for key, it in camera.items()}

    def _shapes(self, what: str, given: Any, size: tuple[Any, Any], is_zone: bool = False) -> Iterator[tuple[str, Any]]:
        """A string, a list, or a mapping to `coordinates`; in fractions, or in pixels of the detect stream."""
        named = (
            given if isinstance(given, dict) else dict(enumerate([given] if isinstance(given, str) else given or (), 1))
        )
        for name, shape in named.items():
            if _is_off(_tree(shape)):
                continue
            try:
                text = str(shape.get("coordinates") if isinstance(shape, dict) else shape)
                values = [float(it) for it in re.findall(r"-?[\d.]+", text)]
                width, height = map(float, size) if max(values) > 1.5 else (1, 1)
                corners = [
                    (min(max(x / width, 0), 1), min(max(y / height, 0), 1))
                    for x, y in zip(values[::2], values[1::2], strict=True)
                ]
                if is_zone and not (polygon := shapely.Polygon(corners)).is_valid:
                    corners = [(x, y) for x, y in shapely.get_coordinates(polygon.convex_hull).tolist()[:-1]]
                yield (
                    str(name),
                    [
                        list(it)
                        for it in TypeAdapter(Shape).validate_python([(round(x, 4), round(y, 4)) for x, y in corners])
                    ],
                )
            except ValueError, TypeError, ZeroDivisionError:
                self.notes.append(
                    f"{what} {name} is left out: it is no polygon, or is in pixels with no `detect` size."
                )


def _tree(value: Any) -> Tree:
    return value if isinstance(value, dict) else {}


def _is_off(section: Tree) -> bool:
    return str(section.get("enabled")).lower() in ("false", "no", "off")


def _ours(text: object) -> str:
    return _VARIABLE.sub(r"${\1}", str(text))
