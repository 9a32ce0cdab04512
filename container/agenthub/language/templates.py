"""Home Assistant's sentence templates for one language. The only module that imports hassil."""

import re
import weakref
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import hassil
from hassil import numbers, string_matcher
from hassil.util import normalize_for_matching
from home_assistant_intents import get_intents

from agenthub.language.matches import Match, Name
from agenthub.language.responses import Responses
from agenthub.language.short_answers import ShortAnswers

MOST_MATCHES = 200
MOST_SPELLINGS = 200
_HERE = "\0here"
"""Stands for the speaker's room, so that such templates match whether or not it is known."""


class Templates:
    """Takes up to a second to build, so that no turn has anything left to parse."""

    def __init__(self, code: str) -> None:
        data: dict[str, Any] = get_intents(code) or {}
        self.code = code
        self._intents = hassil.Intents.from_dict(data)
        self.responses = Responses(data["responses"]["errors"], data["responses"].get("intents", {}))
        politeness = (one for word in self._intents.skip_words for one in self._spell(hassil.parse_sentence(word)))
        self.answers = ShortAnswers(code, politeness, _digit_words(code))
        weakref.finalize(self, _forget_numbers, code)
        self._warm_up()

    def recognise(self, text: str, names: Iterable[Name]) -> list[Match]:
        """Give every way in which the whole sentence fits, in the order in which Home Assistant prefers them."""
        lists = {slot: hassil.TextSlotList(slot, []) for slot in ("name", "area", "floor")}
        for name in names:
            if spoken := normalize_for_matching(name.text).text:
                context = {"domain": name.domain, "device_class": name.device_class} if name.domain else None
                lists[name.slot].values.append(hassil.TextSlotValue(hassil.TextChunk(spoken), name.text, context))
        results = hassil.recognize_all(text, self._intents, slot_lists={**lists}, intent_context={"area": _HERE})
        return sorted(map(_match, islice(results, MOST_MATCHES)), key=lambda match: (match.rank, match.intent))

    def words_for(self, device_class: str) -> list[str]:
        """Give what the templates call a class of cover."""
        return [
            spelling
            for values in self._intents.slot_lists.values()
            if isinstance(values, hassil.TextSlotList)
            for value in values.values
            if value.value_out == device_class
            for spelling in self._spell(hassil.Sentence(value.text_in))
        ]

    def _spell(self, sentence: hassil.Sentence) -> Iterator[str]:
        spellings = hassil.sample_expression(sentence.expression, expansion_rules=self._intents.expansion_rules)
        return (" ".join(one.split()) for one in islice(spellings, MOST_SPELLINGS) if re.search(r"\w", one))

    def _warm_up(self) -> None:
        """hassil parses templates, and spells out the numbers of a range, when it first needs them."""
        self.recognise("-", ())
        blocks = (block for intent in self._intents.intents.values() for block in intent.data)
        probe = hassil.parse_sentence("{range}")
        for lists in (self._intents.slot_lists, *(block.slot_lists for block in blocks)):
            for values in lists.values():
                if isinstance(values, hassil.RangeSlotList):
                    hassil.is_match("x", probe, slot_lists={"range": values}, language=self.code)


def _match(result: hassil.RecognizeResult) -> Match:
    slots = {key: slot for key, slot in result.entities.items() if slot.value != _HERE}
    free = [slot for slot in result.entities_list if slot.is_wildcard]
    named = len(slots["name"].text) if "name" in slots and not slots["name"].is_wildcard else 0
    return Match(
        intent=result.intent.name,
        response=result.response or "default",
        values={key: slot.value for key, slot in slots.items()},
        said={key: slot.text.strip() or slot.value for key, slot in slots.items()},
        domain=result.context.get("domain") if named else None,
        here=len(slots) < len(result.entities),
        everywhere=(result.intent_metadata or {}).get("slot_combination") == "domain_all",
        free_text=bool(free),
        rank=(-named, len(free), -result.text_chunks_matched, sum(len(slot.text) for slot in free)),
    )


def _digit_words(code: str) -> dict[str, int]:
    try:
        engine = numbers.get_rbnf_engine(code)
        return {word: digit for digit in range(10) for word in engine.format_number(digit).text_by_ruleset.values()}
    except ValueError:
        return {}


def _forget_numbers(code: str) -> None:
    """hassil keeps each language's number words for good, 30 MB for Finnish, and has no public way to drop them."""
    getattr(string_matcher, "_RANGE_TRIE_CACHE", {}).pop(code, None)
    getattr(numbers, "_ENGINE_CACHE", {}).pop(code, None)
