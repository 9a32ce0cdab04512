"""The system's Chromium, without a window and kept off the network."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from playwright.async_api import Browser, async_playwright

from rig.errors import RigError
from rig.process import tail

START_TIMEOUT_S = 60
_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--headless",
    "--no-sandbox",
    "--no-startup-window",
    "--no-first-run",
    "--hide-scrollbars",
    "--password-store=basic",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    "--disable-gpu",
    "--disable-back-forward-cache",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-field-trial-config",
    # Each window would otherwise load pages for its own address bar, which take longer than ours.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,PaintHolding,MediaRouter",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-port=0",
)
NO_CHROMIUM = "This needs Chromium. Install it, or set CHROMIUM to its path."


def find_chromium() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def chromium() -> Iterator[str]:
    """Give the address at which it is driven. It belongs to no event loop, so many tests can share it."""
    if not (path := find_chromium()):
        raise RigError(NO_CHROMIUM)
    with tempfile.TemporaryDirectory(prefix="agenthub-chromium-", ignore_cleanup_errors=True) as profile:
        log = Path(profile) / "log"
        command = (path, *_FLAGS, f"--user-data-dir={profile}")
        with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
            try:
                deadline = time.monotonic() + START_TIMEOUT_S
                while not (address := re.search(r"(ws://\S+)\n", log.read_text())):
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RigError(f"Chromium did not start:\n{tail(log)}")
                    time.sleep(0.02)
                yield address[1]
            finally:
                process.terminate()


@asynccontextmanager
async def driving(address: str) -> AsyncIterator[Browser]:
    """What was opened through this is closed at its end."""
    async with async_playwright() as playwright, await playwright.chromium.connect_over_cdp(address) as browser:
        yield browser
