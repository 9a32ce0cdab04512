"""Every language folder is complete, so that no turn can meet a missing word or reply."""

import re
import time
import tomllib
from importlib.resources import files

import pytest

from agenthub.actions.kinds import CATCH_ALLS, KINDS
from agenthub.language.catalogue import Languages
from agenthub.schedule.book import Schedule
from agenthub.skills import builtin_actions
from agenthub.skills.devices.lights import COLORS
from agenthub.skills.memories import Memories
from agenthub.store.database import open_database

DATA = files("agenthub.language").joinpath("data")
CODES = sorted(folder.name for folder in DATA.iterdir() if folder.is_dir())
CLOCK_FIELDS = {"hour", "hour12", "minute", "half"}


def placeholders(tree, prefix=""):
    found = {}
    for key, value in tree.items():
        if isinstance(value, dict):
            found |= placeholders(value, f"{prefix}{key}.")
        else:
            found[prefix + key] = set(re.findall(r"\{(\w+)", str(value)))
    return found


def replies(code):
    tables = read(DATA.joinpath(code, "replies.toml"))
    for family in families(code).values():
        assert not tables.keys() & family.get("replies", {}).keys()
        tables |= family.get("replies", {})
    return placeholders(tables)


def read(file):
    return tomllib.loads(file.read_text(encoding="utf-8"))


def families(code):
    return {file.name: read(file) for file in DATA.joinpath(code, "sentences").iterdir()}


@pytest.mark.parametrize("code", CODES)
def test_the_replies_match_the_english_ones(code):
    english, own = replies("en"), replies(code)
    assert english.keys() - own.keys() == set()
    assert [key for key in english if not own[key] <= english[key] | CLOCK_FIELDS] == []


@pytest.mark.parametrize("code", CODES)
async def test_the_words_cover_every_kind_colour_and_frame(code, tmp_path):
    languages = Languages()
    own, english = [(await languages.first_of(one)).vocabulary for one in (code, "en")]
    assert own.data.kinds.keys() == KINDS.keys() - CATCH_ALLS.keys()
    assert all(words.one and words.many for words in own.data.kinds.values())
    assert own.data.colors.keys() == COLORS.keys()
    assert {frame.action for frame in own.frames} == {frame.action for frame in english.frames}
    async with open_database(tmp_path / "hub.db") as database:
        registry = builtin_actions(Memories(database, time.time), Schedule(database))
    assert {frame.action for frame in own.frames} <= {action.name for action in registry}
