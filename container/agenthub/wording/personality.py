"""The manner in which models are asked to speak."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files

from agenthub.config.models import PersonalityConfig

_PRESETS: Mapping[str, str] = tomllib.loads(files("agenthub.wording").joinpath("personalities.toml").read_text("utf-8"))


def personality(config: PersonalityConfig) -> str:
    """Give the user's own prompt or the preset's, which is empty for "plain"."""
    return config.prompt.strip() or _PRESETS[config.preset]
