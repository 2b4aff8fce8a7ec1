"""In a real Chromium."""

import time

from playwright.sync_api import expect

from tests.rigs.processes import eventually
from tests.rigs.site import TOKEN


def sign_in(page, site, path="/"):
    page.goto(site.url + path)
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.wait_for_url(site.url + path)


def test_an_incident_arrives_plays_and_is_marked(page, site):
    sign_in(page, site)
    expect(page.get_by_text("No incidents")).to_be_visible()
    verdict = site.verdict_on("gate", note=site.markup)
    page.get_by_role("link", name="Person at gate").click()
    eventually(lambda: page.evaluate("document.querySelector('video')?.currentTime > 0.3"))
    expect(page.get_by_text(site.markup)).to_be_visible()
    page.get_by_role("button", name="Real").click()
    page.get_by_text("marked real").wait_for()
    assert site.incidents(id=verdict["incident_id"])[0]["mark"] == "real"
    page.get_by_role("button", name="Undo the mark").click()
    page.get_by_role("button", name="False").wait_for()


def test_a_zone_that_is_drawn_takes_effect(page, site):
    sign_in(page, site, "/zones?camera=gate")
    eventually(lambda: page.evaluate("document.querySelector('#canvas img').naturalWidth"))
    box = page.locator("#canvas").bounding_box()
    for x, y in ((0.02, 0.02), (0.98, 0.02), (0.98, 0.3), (0.02, 0.3)):  # above the head of the man who paces
        page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"])
    page.get_by_role("button", name="Add as a zone").click()
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Saved.").wait_for()
    time.sleep(2)
    eventually(lambda: site.verdict_on("gate")["verdict"] == "dismissed", 30)


def test_markup_stays_text_and_a_lost_connection_is_said(page, site):
    site.verdict_on(site.markup, type="door")
    sign_in(page, site)
    for path in ("/", "/overview", "/cameras"):
        page.goto(site.url + path)
        expect(page.get_by_text(site.markup).last).to_be_visible()
        assert page.locator("img[src=x]").count() == 0
    page.get_by_role("button", name="Disarm").last.click()
    page.get_by_text("Disarmed").wait_for()
    site.dashboard.terminate()
    assert site.dashboard.wait(10) == 0
    page.get_by_text("No connection since").wait_for()
