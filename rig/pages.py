"""Measures how soon each view of the dashboard can be used, in a large home with a long history."""

import sys
from collections.abc import Iterator, Sequence
from statistics import median

from playwright.async_api import Page

from rig.dashboard import dashboard, show
from rig.history import admin_of, get_ms, long_history
from rig.report import table
from rig.synthetic import synthetic

REPEATS = 3
HARDER = (
    "?days=30",
    "/home/statistics?days=30",
    "/history?search=zebra",
    "/history?turn=1",
    "/history/conversations?search=e&page=100",
    "/devices?search=wall+lamp",
    "/devices?show=risky&page=5",
    "/devices/matching?q=kitchen+lamb",
    "/agents?agent=light-agent",
)


async def pages(count: int, entities: int, settings: Sequence[str]) -> Iterator[str]:
    rows = [[f"with {entities:,} entities and {count:,} turns", "first ms", "median ms", "complete ms"]]
    async with long_history(synthetic(entities), count, settings) as (hub, _):
        # A hub in use has indexed its turns as they came.
        async with admin_of(hub) as http:
            await get_ms(http, "traces")
        print("Opening each view...", file=sys.stderr)
        async with dashboard(hub) as page:
            for url in (*await _sections(page), *(f"{hub.url}/dashboard{one}" for one in HARDER)):
                usable, complete = zip(*[await show(page, url) for _ in range(REPEATS)], strict=True)
                figures = usable[0], median(usable), median(complete)
                rows.append([url.removeprefix(hub.url), *(f"{one:.0f}" for one in figures)])
    return table(rows, labels=1)


async def _sections(page: Page) -> list[str]:
    """Follow the menu and each page's tabs. Their frames are fetched, so that no view is drawn before its turn."""
    found: list[str] = await page.evaluate("""async () => {
        const links = (frame, where) => [...frame.querySelectorAll(where)].map((one) => one.href);
        const tabs = async (url) => {
            const frame = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
            return [url, ...links(frame, ".tabs a")];
        };
        return (await Promise.all(links(document, ".sidebar li a").map(tabs))).flat();
    }""")
    return list(dict.fromkeys(found))
