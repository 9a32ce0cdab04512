"""The hub as a user installs it: into a clean Python 3.11, far from the checkout."""

import asyncio
import os
import shutil
import subprocess

import pytest
from uv import find_uv_bin

from rig.case_files import parse
from rig.client import connect
from rig.hub import run_hub
from rig.instance import ROOT, home_assistant

pytestmark = pytest.mark.timeout(600)

LIGHTS = [{"id": "light.desk", "name": "Desk Lamp"}, {"id": "light.porch", "name": "Porch Light"}]
# So that a new release of a dependency cannot fail a commit that has nothing to do with it.
PINNED_BUILD = ("--build-constraints", "requirements/build.txt")
PINNED_INSTALL = (*PINNED_BUILD, "--constraints", "requirements/hub.txt")


def run(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def uv(*arguments):
    return run(find_uv_bin(), "--cache-dir", os.environ.get("UV_CACHE_DIR") or ROOT / ".cache/downloads", *arguments)


def wheel(folder):
    """Builds by way of the source distribution, so a file missing from either is noticed."""
    uv("build", "--out-dir", folder, *PINNED_BUILD)
    (built,) = folder.glob("*.whl")
    return built


def git_url(folder):
    """Commits a copy of the working tree: the checkout's own last commit is not the code under test."""
    shutil.copytree(ROOT / "container", folder / "container")
    for name in (".gitignore", "LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for step in (("init",), ("add", "."), ("commit", "--message", "Copy the working tree")):
        run(*git, *step, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.fixture(params=[wheel, git_url])
def environment(request, tmp_path, monkeypatch):
    # Inside a git hook, GIT_DIR and its kin would point the copy's commands at the checkout.
    for name in ("PYTHONPATH", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        monkeypatch.delenv(name, raising=False)
    source, folder = tmp_path / "source", tmp_path / "environment"
    uv("venv", "--no-project", "--python", "3.11", folder)
    uv("pip", "install", "--python", folder / "bin/python", *PINNED_INSTALL, request.param(source))
    shutil.rmtree(source)
    return folder


async def test_the_installed_hub_switches_a_light(environment, tmp_path, socket_enabled):
    where = ("-c", "import agenthub; print(agenthub.__file__)")
    found = await asyncio.to_thread(run, environment / "bin/python", *where, cwd=tmp_path)
    assert found == str(environment / "lib/python3.11/site-packages/agenthub/__init__.py")

    async with (
        home_assistant(parse("lights", {"home": {"entities": LIGHTS}}).home, tmp_path) as instance,
        run_hub(instance, tmp_path, environment / "bin/agenthub") as hub,
        connect(instance) as client,
    ):
        reply = await client.converse(hub.agent_id, "turn on the desk lamp")
        states = await client.states()

    assert (states["light.desk"]["state"], states["light.porch"]["state"]) == ("on", "off")
    assert reply.speech == "Turned on Desk Lamp."
