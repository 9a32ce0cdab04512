"""The dashboard in a real browser. Any error in its console fails the test."""

import os
import re
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import pytest
from playwright.async_api import expect

from rig.chromium import NO_CHROMIUM, chromium, find_chromium

ROOT = Path(__file__).parents[2]
AXE = ROOT / ".cache" / (ROOT / "requirements/axe.txt").read_text().strip() / "node_modules/axe-core/axe.min.js"
PASSWORD = "correct horse"
PATIENCE_MS = 20_000
LOOKS = {"desktop-light": (1280, "light"), "phone-dark": (360, "dark")}
OTHER_LOOKS = {"desktop-dark": (1280, "dark"), "phone-light": (360, "light")}
_AUDIT = """async () => (await axe.run({resultTypes: ["violations"]})).violations.map(
    (one) => `${one.id}: ${one.nodes[0].html} ${one.nodes[0].failureSummary}`)"""


class Screen:
    def __init__(self, page, url):
        self.page, self.url, self.errors = page, url, []
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    @property
    def scope(self):
        """The topmost dialog, or else the page."""
        return self.page.locator("dialog[open], body:not(:has(dialog[open]))").last

    async def open(self, path=""):
        """Go to a path below /dashboard."""
        await self.page.goto(f"{self.url}/dashboard{path}")
        await self.settled()

    async def settled(self):
        await expect(self.page.locator("#view:empty, .skeleton, [aria-busy]")).to_have_count(0)
        # The button that has opened a dialog is busy until it closes.
        await expect(self.scope.locator(".busy")).to_have_count(0)

    async def sign_in(self):
        await self.fill({"Username": "admin", "Password": PASSWORD})
        await self.press("Sign in")

    async def press(self, name):
        """Click the button or link that has this name."""
        button, link = (self.scope.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
        await button.or_(link).first.click()

    async def fill(self, values):
        """Set controls by their labels. A list picks each of its names from a picker."""
        for label, value in values.items():
            control = self.scope.get_by_label(label, exact=True)
            if isinstance(value, bool):
                await control.set_checked(value)
            elif isinstance(value, list):
                for name in value:
                    await control.fill(name)
                    await self.scope.get_by_role("listbox").get_by_role("option", name=name).first.click()
            elif await control.evaluate("(control) => control.tagName") == "SELECT":
                await control.select_option(label=value)
            else:
                await control.fill(str(value))

    async def shows(self, text):
        await expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    async def lacks(self, text):
        await expect(self.page.get_by_text(text).filter(visible=True)).to_have_count(0)

    @contextmanager
    def refused(self, status):
        """The browser logs each request that is refused. In this block, that is meant to happen."""
        yield
        self.errors[:] = [one for one in self.errors if not re.match(f"Failed to load resource.* {status} ", one)]

    async def check(self, name):
        """Run axe-core and look for sideways scrolling. With SHOTS set to a folder, save all four looks there."""
        await self.settled()
        assert not await self.page.locator(".failure").all_inner_texts()
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text())
        folder = os.environ.get("SHOTS")
        for look, (width, scheme) in reversed((LOOKS | (OTHER_LOOKS if folder else {})).items()):
            await self.page.set_viewport_size({"width": width, "height": 800})
            await self.page.emulate_media(color_scheme=scheme)
            if folder:
                whole = not await self.page.locator("dialog[open]").count()
                await self.page.screenshot(path=f"{folder}/{name}-{look}.png", full_page=whole)
            assert await self.page.evaluate("document.documentElement.scrollWidth") <= width, (name, look)
            if look in LOOKS:
                assert not await self.page.evaluate(_AUDIT), (name, look)


@asynccontextmanager
async def screen_at(url):
    """The browser's zone is not the home's, so that a time in the wrong one shows."""
    if not ((path := find_chromium()) and AXE.exists()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{NO_CHROMIUM} Run it with scripts/test, and npm.")
    expect.set_options(timeout=PATIENCE_MS)
    async with chromium(path) as browser:
        page = await browser.new_page(locale="en-GB", timezone_id="Asia/Kathmandu", reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_MS)
        yield (screen := Screen(page, url))
        assert not screen.errors, screen.errors
