import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.rigs.processes import Processes
from tests.rigs.servers import start_redis
from tests.rigs.site import Site

MARKUP = '=<img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def site(tmp_path_factory, staged):
    with Processes(tmp_path_factory.mktemp("site")) as processes:
        cameras = {"gate": {"url": staged["gate"], "watch": False}, MARKUP: {"url": staged["yard"]}}
        site = Site(processes, start_redis(processes), cameras=cameras, alarms={"before_s": 1, "after_s": 1})
        site.markup, site.dashboard = MARKUP, site.start("dashboard")
        site.wait_for("dashboard")
        assert site.http.get("/healthz").status_code == 503
        site.start("coordinator", "event", "worker", "monitor")
        site.wait_until_ready()
        yield site


@pytest.fixture
def page():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.set_default_timeout(15_000)
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors
