"""What HACS and Home Assistant read: the manifests, images, translations and the quality scale."""

import ast
import json
import re
from string import Formatter

import yaml
from homeassistant.const import __version__ as tested_version
from PIL import Image

from rig.instance import ROOT
from rig.supervisor import MANIFEST as ADDON
from tests.support.messages import TRANSLATIONS, translations

FOLDER = TRANSLATIONS.parent
LANGUAGES = {"de", "en", "es", "fr", "nl"}
SOURCES = "\n".join(file.read_text(encoding="utf-8") for file in FOLDER.glob("*.py"))


def texts(tree, path=()):
    if isinstance(tree, str):
        return {path: tree}
    return {where: text for key, branch in tree.items() for where, text in texts(branch, (*path, key)).items()}


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_every_language_has_every_text_with_the_same_placeholders():
    english = texts(translations("en"))
    assert {file.stem for file in TRANSLATIONS.iterdir()} == LANGUAGES
    assert {file.stem for file in (ROOT / "addon/translations").iterdir()} == LANGUAGES
    for language in LANGUAGES:
        translated = texts(translations(language))
        assert translated.keys() == english.keys(), language
        written = (TRANSLATIONS / f"{language}.json").read_text(encoding="utf-8")
        assert written.count('": "') == len(translated), f"{language} has a key twice"
        for path, text in translated.items():
            assert text == text.strip() != "", (language, path)
            assert placeholders(text) == placeholders(english[path]), (language, path)
            assert language == "en" or text != english[path] or " " not in text, (language, path)
            assert not re.search(r"https?://|'\{|<\w+>", text), (language, path)
    raised = set(re.findall(r'\b(?:invalid|failed)\("(\w+)"', SOURCES))
    assert "unreadable" in raised
    assert raised <= translations("en")["exceptions"].keys()


def test_the_manifests_are_as_hacs_and_home_assistant_want_them():
    hacs, manifest = (json.loads(file.read_bytes()) for file in (ROOT / "hacs.json", FOLDER / "manifest.json"))
    assert hacs.keys() <= {"name", "homeassistant", "zip_release", "filename", "hide_default_branch"}
    assert hacs["homeassistant"] == ADDON["homeassistant"] == tested_version
    assert f"Home Assistant {tested_version} or later" in (ROOT / "docs/install.md").read_text(encoding="utf-8")
    for blueprint in (ROOT / "blueprints").rglob("*.yaml"):
        assert f"min_version: {tested_version}\n" in blueprint.read_text(encoding="utf-8"), blueprint
    assert list(manifest) == ["domain", "name", *sorted(manifest.keys() - {"domain", "name"})]
    assert {"codeowners", "documentation", "issue_tracker", "iot_class", "version"} <= manifest.keys()
    assert manifest["requirements"] == []

    imported = {
        f"{node.module}.{name.name}".split(".")[2]
        for node in ast.walk(ast.parse(SOURCES))
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("homeassistant.components")
        for name in node.names
    }
    own_platforms = {file.stem for file in FOLDER.glob("*.py")} - {"conversation", "webhook"}
    assert imported - own_platforms - {"homeassistant"} <= {*manifest["dependencies"], *manifest["after_dependencies"]}

    for name, height in (("icon", 256), ("icon@2x", 512), ("logo", 128), ("logo@2x", 256)):
        with Image.open(FOLDER / f"brand/{name}.png") as image:
            assert (image.format, image.height, image.width == height) == ("PNG", height, "icon" in name)


def test_the_quality_scale_explains_each_exemption_and_its_pages_exist():
    rules = yaml.safe_load((FOLDER / "quality_scale.yaml").read_bytes())["rules"]
    for name, rule in rules.items():
        assert rule == "done" or (rule["status"] in ("done", "exempt") and rule["comment"]), name
    pages = re.findall(r"(docs/[\w-]+\.md)#([\w-]+)", str(rules))
    assert pages
    for page, anchor in pages:
        headings = re.findall(r"^#+ (.+)", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE)
        assert anchor in {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings}, (page, anchor)
