"""The dashboard in a real browser. Any error in its console fails the test."""

import atexit
import os
import re
from contextlib import ExitStack, asynccontextmanager, contextmanager
from functools import cache
from pathlib import Path

import pytest
from playwright.async_api import expect

from rig.chromium import NO_CHROMIUM, chromium, driving, find_chromium

ROOT = Path(__file__).parents[2]
AXE = ROOT / ".cache" / (ROOT / "requirements/axe.txt").read_text().strip() / "node_modules/axe-core/axe.min.js"
PASSWORD = "correct horse"
PATIENCE_MS = 60_000
LOOKS = {"desktop-light": (1280, "light"), "phone-dark": (360, "dark")}
OTHER_LOOKS = {"desktop-dark": (1280, "dark"), "phone-light": (360, "light")}
_AUDIT = """async () => (await axe.run({resultTypes: ["violations"], selectors: false, preload: false})).violations.map(
    (one) => `${one.id}: ${one.nodes[0].html} ${one.nodes[0].failureSummary}`)"""
# What axe-core would add in a second theme, for far less work: text with less than AA contrast.
_FAINT = """() => {
    const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
    const linear = (part) => (part <= 10 ? part / 3294 : ((part / 255 + 0.055) / 1.055) ** 2.4);
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    const behind = (one) => {
        const colour = parts(getComputedStyle(one).backgroundColor);
        return colour[3] === 0 ? behind(one.parentElement) : colour;
    };
    const hasText = (one) => [...one.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    return [...document.querySelectorAll("body :not(:disabled)")].filter((one) => {
        if (!hasText(one) && !one.matches("input:not([type=checkbox], [type=radio]), select, textarea")) return false;
        const ratio = light(parts(getComputedStyle(one).color)) / light(behind(one));
        return one.checkVisibility() && Math.max(ratio, 1 / ratio) < 4.5;
    }).map((one) => one.outerHTML);
}"""
_FAULTS = f"""() => [
    ...({_FAINT})(),
    ...[...document.querySelectorAll(".failure")].map((one) => one.innerText),
    ...(document.documentElement.scrollWidth > innerWidth ? ["It scrolls sideways"] : []),
]"""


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
        """Look for faint text and sideways scrolling in both looks, and run axe-core in one, which the name picks.

        With SHOTS set to a folder, save all four looks there.
        """
        await self.settled()
        folder, audited = os.environ.get("SHOTS"), list(LOOKS)[len(name) % 2]
        for look, (width, scheme) in reversed((LOOKS | (OTHER_LOOKS if folder else {})).items()):
            await self.page.set_viewport_size({"width": width, "height": 800})
            await self.page.emulate_media(color_scheme=scheme)
            if folder:
                whole = not await self.page.locator("dialog[open]").count()
                await self.page.evaluate("scrollTo(0, 0)")
                await self.page.screenshot(path=f"{folder}/{name}-{look}.png", full_page=whole)
            faults = await self.page.evaluate(_FAULTS) + (await self._audit() if look == audited else [])
            assert not faults, f"{name}, {look}: {faults}"

    async def _audit(self):
        if not await self.page.evaluate("'axe' in window"):
            # Sent as a script of its own, it is compiled once for all the pages of a test.
            session = await self.page.context.new_cdp_session(self.page)
            await session.send("Runtime.evaluate", {"expression": AXE.read_text()})
            await session.detach()
        return await self.page.evaluate(_AUDIT)


@cache
def _shared_chromium():
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(chromium())


@asynccontextmanager
async def screen_at(url):
    """The browser's zone is not the home's, so that a time in the wrong one shows."""
    if not (find_chromium() and AXE.exists()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{NO_CHROMIUM} Run it with scripts/test, and npm.")
    expect.set_options(timeout=PATIENCE_MS)
    async with driving(_shared_chromium()) as browser:
        page = await browser.new_page(locale="en-GB", timezone_id="Asia/Kathmandu", reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_MS)
        yield (screen := Screen(page, url))
        assert not screen.errors, screen.errors
