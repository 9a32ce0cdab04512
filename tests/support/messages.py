"""The integration's own spoken messages."""

import json
from pathlib import Path

import custom_components.ha_agenthub

TRANSLATIONS = Path(custom_components.ha_agenthub.__file__).with_name("translations")


def translations(language):
    return json.loads((TRANSLATIONS / f"{language}.json").read_text(encoding="utf-8"))


def message(key, language="en"):
    return translations(language)["exceptions"][key]["message"]
