"""Makes the README's pictures of the dashboard, from the demo's home. They are in Roboto if that is installed."""

import argparse
import io
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.async_api import Page

from rig.case_files import load
from rig.client import connect
from rig.dashboard import dashboard, show
from rig.demo import SAMPLE_HOME
from rig.hub import run_hub
from rig.instance import ROOT, home_assistant
from rig.process import run_main

COLOURS = 128
SAID = (
    "turn on the coffee machine",
    "turn on the gooseneck lamp",
    "is the front door locked",
    "set a pasta timer for 12 minutes",
    "set a laundry timer for an hour and a half",
    "add oat milk and eggs to the shopping list",
    "set the floor lamp to 30 percent",
)
TYPED = ("all the lights off downstairs except the hall", "unlock the frunt door")


async def _screenshots(folder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="agenthub-screenshots-") as work:
        async with (
            home_assistant(load(SAMPLE_HOME).home, Path(work)) as instance,
            run_hub(instance, Path(work)) as hub,
        ):
            async with connect(instance) as client:
                for text in SAID:
                    await client.converse(hub.agent_id, text)
            async with dashboard(hub) as page:
                await page.set_viewport_size({"width": 1440, "height": 1100})
                await show(page, f"{hub.url}/dashboard")
                await _save(page, folder / "home.png")

                await page.set_viewport_size({"width": 1100, "height": 900})
                await page.emulate_media(color_scheme="dark")
                await show(page, f"{hub.url}/dashboard/talk")
                for at, text in enumerate(TYPED):
                    await page.get_by_label("Message").fill(text)
                    await page.keyboard.press("Enter")
                    await page.locator(".replied .reply-foot").nth(at).wait_for()
                await _save(page, folder / "talk.png")

                await page.emulate_media(color_scheme="light")
                why = await page.get_by_role("link", name="Why").first.get_attribute("href")
                await show(page, f"{hub.url}{why}")
                await _save(page, folder / "why.png")


async def _save(page: Page, file: Path) -> None:
    """A palette makes the file a third of the size."""
    picture = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
    picture.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1).save(file, optimize=True)
    print(file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/screenshots", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "docs/images", help="default: docs/images")
    (wanted := parser.parse_args().folder).mkdir(parents=True, exist_ok=True)
    sys.exit(run_main("screenshots", _screenshots(wanted)))
