"""Finds plugins, without running any of their code."""

import re
from importlib.metadata import entry_points
from os import fsencode
from pathlib import Path
from zlib import crc32

from agenthub.config.agents import LONGEST_SLUG
from agenthub.core.text import fold

GROUP = "agenthub.plugins"


def discover(folder: Path) -> dict[str, str]:
    """Give each plugin's file, or its entry point's `module:name`. A file outranks an entry point. This reads disks."""
    installed = {name_of(one.name): one.value for one in entry_points(group=GROUP)}
    files = sorted(one for one in folder.glob("*.py") if not one.name.startswith(("_", ".")) and one.is_file())
    return installed | {name_of(file.stem): str(file.absolute()) for file in files}


def name_of(given: str) -> str:
    """A name with no Latin letter becomes a digest."""
    return re.sub(r"[^a-z0-9_-]+", "_", fold(given)).strip("_")[:LONGEST_SLUG] or f"{crc32(fsencode(given)):08x}"
