"""What `scripts/freeze` has recorded: a folder for each release."""

import json
import tarfile
from pathlib import Path

RELEASES = sorted(one for one in Path(__file__).with_name("releases").iterdir() if one.is_dir())


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


def unpack(release, folder):
    with tarfile.open(release / "data.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder
