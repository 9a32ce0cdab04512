"""From a language tag, such as "pt_br", to the code of the sentence templates that serve it."""

import re

from home_assistant_intents import get_languages

_ALIASES = {
    "gsw": "de-CH",
    "in": "id",
    "iw": "he",
    "nn": "nb",
    "no": "nb",
    "yue": "zh-HK",
    "zh": "zh-CN",
    "zh-hans": "zh-CN",
    "zh-hant": "zh-TW",
    "zh-mo": "zh-HK",
}
_KNOWN = {code.lower(): code for code in get_languages()} | _ALIASES


def subtags(tag: str) -> list[str]:
    return re.split(r"[-_.@]", tag.strip().lower())


def templates_code(tag: str) -> str | None:
    """Prefer the region, then the script, then the language alone. None if Home Assistant has no sentences for it."""
    base, *rest = subtags(tag)
    return next((_KNOWN[key] for key in (*(f"{base}-{part}" for part in reversed(rest)), base) if key in _KNOWN), None)
