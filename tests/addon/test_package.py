"""What scripts/package writes, and the add-on's options."""

import json
import re
import subprocess
import zipfile

import pytest
import yaml

from agenthub import __version__
from agenthub.config.environment import read_environment
from agenthub.core.errors import SetupError
from rig.instance import ROOT
from rig.supervisor import MANIFEST

URL = "https://forge.example/someone/hub"


def package(*arguments):
    return subprocess.run((ROOT / "scripts/package", *arguments), capture_output=True, text=True, check=False)


def test_a_release_needs_nothing_from_the_checkout(tmp_path):
    done = package("--out", tmp_path, "--repository", f" {URL}.git/", "--tag", f"v{__version__}")
    assert done.returncode == 0, done.stderr
    store, addon = tmp_path / "store", tmp_path / "store/ha_agenthub"
    assert yaml.safe_load((store / "repository.yaml").read_bytes())["url"] == URL
    assert yaml.safe_load((addon / "config.yaml").read_bytes()) == MANIFEST | {"url": URL}
    for source in re.findall(r"^COPY (\S+)", (addon / "Dockerfile").read_text(), re.MULTILINE):
        assert len(list(addon.glob(source))) == 1, source
    assert not any(b"example.invalid" in file.read_bytes() for file in store.rglob("*") if file.is_file())

    with zipfile.ZipFile(tmp_path / json.loads((ROOT / "hacs.json").read_bytes())["filename"]) as archive:
        assert {"__init__.py", "translations/en.json", "brand/icon.png"} <= set(archive.namelist())
        assert not any("__pycache__" in name for name in archive.namelist())
        manifest = json.loads(archive.read("manifest.json"))
    assert [manifest[key] for key in ("documentation", "issue_tracker", "codeowners")] == [
        URL,
        f"{URL}/issues",
        ["@someone"],
    ]

    for mistake, cause in ((("--tag", "v0.0.1"), "the tag has 0.0.1"), (("--repository", "hub"), "https://HOST")):
        refused = package("--out", tmp_path, *mistake)
        assert (refused.returncode, cause in refused.stderr) == (2, True)
    assert {entry.name for entry in tmp_path.iterdir()} == {"store", "ha_agenthub.zip"}


def test_the_store_does_not_take_the_checkout_for_a_repository():
    tracked = subprocess.run(("git", "ls-files"), cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert re.findall(r"^(?:.*/)?(?:config|repository)\.(?:ya?ml|json)$", tracked, re.M) == ["addon/config.yaml"]


def test_each_option_is_explained_and_read(tmp_path):
    for file in (ROOT / "addon/translations").iterdir():
        assert yaml.safe_load(file.read_bytes())["configuration"].keys() == MANIFEST["schema"].keys(), file

    variables = {"AGENTHUB_SUPERVISOR_URL": "http://127.0.0.1:9/", "AGENTHUB_ADDON_DIR": str(tmp_path)}
    file = tmp_path / "options.json"

    def read(**options):
        file.write_text(json.dumps(options))
        return read_environment(variables | {"SUPERVISOR_TOKEN": "token"})

    plain = read(**MANIFEST["options"], llm_model=" ", llm_api_key=None)
    assert (plain.ha_url, plain.data_dir, plain.llm_model) == ("http://127.0.0.1:9/core", tmp_path / "hub", None)
    values = {"log_level": "debug", "llm_api_base": " http://127.0.0.1:9/v1/ "}
    for name in MANIFEST["schema"]:
        assert getattr(read(**{name: values.get(name, "chosen")}), name) != getattr(plain, name)

    with pytest.raises(SetupError, match="LLM_API_BASE"):
        read(llm_api_base="not an address")
    with pytest.raises(SetupError, match="SUPERVISOR_TOKEN"):
        read_environment(variables)
    file.write_text("{")
    with pytest.raises(SetupError, match=r"options\.json"):
        read_environment(variables | {"SUPERVISOR_TOKEN": "token"})
