"""`nightporter doctor`."""

import json
from collections.abc import Iterable

from configs.settings import Settings
from domain.errors import NightporterError, SettingsError
from nightporter.checks.cameras import check_cameras
from nightporter.checks.check import Check, failed
from nightporter.checks.models import check_models
from nightporter.checks.peers import check_peers
from nightporter.checks.storage import check_disk, check_redis
from nightporter.terminal import plain

PARTS = check_redis, check_disk, check_models, check_peers, check_cameras


def doctor(settings: Settings, as_json: bool) -> None:
    checks = _report(
        [Check(name="settings", detail="They are valid.")], *(part(settings) for part in PARTS), as_json=as_json
    )
    if failures := sum(check.status == "failed" for check in checks):
        raise NightporterError(f"{failures} of {len(checks)} checks failed.")


def report_settings(error: SettingsError, as_json: bool) -> None:
    if as_json:
        _report([failed("settings", str(error), "Mend that key. docs/settings.md lists them all.")], as_json=True)


def _report(*parts: Iterable[Check], as_json: bool) -> list[Check]:
    checks = []
    for check in (check for part in parts for check in part):
        checks.append(check)
        if not as_json:
            print(plain(f"{check.status:7} {check.name}: {check.detail}"), flush=True)
            if check.fix:
                print(plain(f"{'':7} {check.fix}"), flush=True)
    if as_json:
        is_well = all(check.status != "failed" for check in checks)
        print(json.dumps({"ok": is_well, "checks": [check.model_dump() for check in checks]}))
    return checks
