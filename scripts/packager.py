"""Writes what a release publishes: a folder that the add-on store can take, and the integration's zip."""

import argparse
import json
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scripts.environments import CACHE, PINS, ROOT, SetupError, run, say, uv

PLACEHOLDER = "https://example.invalid/ha-agenthub"
SLUG = "ha_agenthub"
INTEGRATION = ROOT / "custom_components" / SLUG
VERSIONED = ("container/agenthub/__init__.py", "addon/config.yaml", f"custom_components/{SLUG}/manifest.json")


@dataclass(frozen=True)
class Repository:
    url: str = PLACEHOLDER
    owner: str | None = None


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/package", description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="where to write; dist/ by default")
    parser.add_argument("--repository", type=repository, default=Repository(), help="its address, for the manifests")
    parser.add_argument("--tag", help="the release's tag, which must name the version")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    try:
        check_versions(arguments.tag)
        CACHE.mkdir(exist_ok=True)
        out.mkdir(parents=True, exist_ok=True)
        # What an earlier run wrote stays until the new one is whole.
        with tempfile.TemporaryDirectory(dir=out) as name:
            write_store(Path(name, "store"), arguments.repository)
            archive = write_zip(Path(name, SLUG), arguments.repository)
            replace_store(Path(name, "store"), out / "store")
            archive.replace(out / archive.name)
    except (SetupError, OSError) as error:
        say(f"scripts/package: {error}")
        return 2
    print(f"The add-on: {out / 'store' / SLUG}\nThe integration: {out / archive.name}")
    return 0


def repository(address: str) -> Repository:
    url = address.strip().rstrip("/").removesuffix(".git")
    if not (found := re.fullmatch(r"https://[\w.:-]+/([\w.-]+)/[\w.-]+", url)):
        raise argparse.ArgumentTypeError("write it as https://HOST/OWNER/REPOSITORY")
    return Repository(url, found[1])


def check_versions(tag: str | None) -> None:
    versions = {"the tag": tag.removeprefix("v")} if tag else {}
    for name in VERSIONED:
        found = re.search(r'version[_":= ]+"([^"]+)"', (ROOT / name).read_text(encoding="utf-8"))
        versions[name] = found[1] if found else "none"
    if len(set(versions.values())) > 1:
        raise SetupError("The versions differ: " + ", ".join(f"{name} has {one}" for name, one in versions.items()))


def write_store(store: Path, repository: Repository) -> None:
    addon = shutil.copytree(ROOT / "addon", store / SLUG)
    shutil.copy(PINS / "hub.txt", addon / "requirements.txt")
    shutil.copy(ROOT / "LICENSE", addon)
    pinned = ("--build-constraints", "requirements/build.txt")
    run(*uv(), "build", "--wheel", "--no-create-gitignore", "--out-dir", addon, *pinned)
    for name in ("config.yaml", "DOCS.md"):
        fill_in(addon / name, repository)
    # The checkout has no such file, so the store cannot take it for a repository and list an add-on with no wheel.
    about = {"name": "HA-AgentHub", "url": repository.url, "maintainer": repository.owner}
    lines = (f"{key}: {json.dumps(value)}\n" for key, value in about.items() if value)
    (store / "repository.yaml").write_text("".join(lines), encoding="utf-8")


def replace_store(new: Path, store: Path) -> None:
    if store.exists():
        if not (store / SLUG / "requirements.txt").exists():
            raise SetupError(f"{store} holds something else. Move it, or give another --out.")
        shutil.rmtree(store)
    new.rename(store)


def write_zip(folder: Path, repository: Repository) -> Path:
    """The files lie at the top of the zip, where HACS expects them."""
    shutil.copytree(INTEGRATION, folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    shutil.copy(ROOT / "LICENSE", folder)
    fill_in(file := folder / "manifest.json", repository)
    manifest = json.loads(file.read_bytes())
    if repository.owner and not manifest["codeowners"]:
        manifest["codeowners"] = [f"@{repository.owner}"]
    file.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    return Path(shutil.make_archive(str(folder), "zip", folder))


def fill_in(file: Path, repository: Repository) -> None:
    file.write_text(file.read_text(encoding="utf-8").replace(PLACEHOLDER, repository.url), encoding="utf-8")


if __name__ == "__main__":
    sys.exit(main())
