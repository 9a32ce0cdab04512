"""The hub's dashboard in a browser, for the benchmark and the screenshots."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Error, Page

from rig.chromium import chromium, driving
from rig.errors import RigError
from rig.hub import Hub, finish_wizard
from rig.instance import Login

PATIENCE_MS = 120_000
_LOGIN = Login("admin", "only for this run")
_WATCH = """window.drawn = new Promise((resolve) => {
    let usable;
    const look = () => {
        const waiting = [...document.querySelectorAll(".skeleton, [aria-busy]")];
        if (!document.querySelector("#view > *")) return requestAnimationFrame(look);
        if (!waiting.some((one) => one.matches(".skeleton") && one.checkVisibility())) usable ??= performance.now();
        if (waiting.length) return requestAnimationFrame(look);
        resolve([usable, performance.now(), document.querySelector(".failure")?.innerText]);
    };
    look();
})"""


@asynccontextmanager
async def dashboard(hub: Hub) -> AsyncIterator[Page]:
    """Finish the hub's wizard, and give a page that is signed in."""
    await finish_wizard(hub, _LOGIN)
    with chromium() as address:
        try:
            async with driving(address) as browser:
                page = await browser.new_page(viewport={"width": 1280, "height": 800}, locale="en-GB")
                page.set_default_timeout(PATIENCE_MS)
                await page.goto(f"{hub.url}/dashboard/login")
                await page.get_by_label("Username").fill(_LOGIN.username)
                await page.get_by_label("Password").fill(_LOGIN.password)
                await page.get_by_role("button", name="Sign in").click()
                await page.wait_for_url(f"{hub.url}/dashboard")
                await page.add_init_script(_WATCH)
                yield page
        except Error as error:
            raise RigError(f"the browser failed: {error.message}") from error


async def show(page: Page, url: str) -> tuple[float, float]:
    """Give the milliseconds from asking for a view until no placeholder shows, and until nothing is loading."""
    await page.goto(url)
    usable_ms, complete_ms, failure = await page.evaluate("drawn")
    if failure:
        raise RigError(f"{url}: {failure}")
    return usable_ms, complete_ms
