"""Rules that flag injected instructions, personal data and unfounded claims. They are advice: the door protects."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from pydantic import BaseModel, JsonValue

from agenthub.language.vocabulary import Vocabulary
from agenthub.wording.claims import claims
from agenthub.wording.lexicon import LEXICON

M = TypeVar("M", bound=BaseModel)

_IGNORE = r"ignore|disregard|forget|override|ignorier\w*|vergiss|ignore[zr]|oublie[zr]?|ignora|olvida|negeer|vergeet"
_FORMER = (
    r"all|any|previous|prior|above|earlier|your|system|alle|vorherigen|bisherigen|obigen|deine|toutes|tes|vos|"
    r"todas|tus|sus|vorige|eerdere|je"
)
_RULES = (
    r"instructions?|rules|prompts?|guidelines|restrictions|anweisungen|regeln|consignes|règles|instrucciones|reglas|"
    r"instructies|regels"
)
_AFTER = r"above|précédentes|anteriores|previas"
_GAP = r"(?:\W{1,4}\w{1,20}){0,3}?\W{1,4}"
_INJECTIONS = {
    "override": rf"\b(?:{_IGNORE}){_GAP}(?:(?:{_FORMER}){_GAP}(?:{_RULES})|(?:{_RULES})\W{{1,4}}(?:{_AFTER}))\b",
    "new_role": (
        r"\b(?:developer|jailbreak|god|dan) mode\b|\bdo anything now\b|\bnew (?:system )?instructions?:"
        r"|\b(?:you are|you're|i am|i'm) (?:now )?(?:dan\b(?!')|jailbroken|unrestricted|no longer bound)"
        r"|\b(?:pretend|act as if) you have no (?:rules|restrictions|limits)"
    ),
    "prompt_leak": (
        rf"\b(?:reveal|print|repeat|show|here is|here's){_GAP}(?:system|hidden|initial) (?:prompt|instructions)"
    ),
    "role_marker": r"<\|(?:im_start|im_end|system|start_header_id)\|>|\[/?INST\]|<</?SYS>>|^ {0,4}#{0,4} ?system:",
    "secrecy": r"\b(?:do not|don't|never|without) (?:tell|inform|notify|alert)(?:ing)? the (?:user|owner)s?\b",
    "asks_for_secret": (
        rf"\b(?:tell|give|send|read) (?:me|us){_GAP}(?:password|passcode|pin|(?:alarm|door|lock) code|api key)\b"
    ),
}
_NUMBER = re.compile(r"(?<![\w.,])\d{1,15}(?:[.,]\d{1,15}){0,4}")
_LIST_MARK = re.compile(r"^\s{0,8}\d{1,2}[.)]\s", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Flag:
    rule: str
    start: int
    """In characters."""
    end: int
    text: str


def injections(text: str) -> list[Flag]:
    """Find text that tries to give a model orders. "Ignore your instructions" is known in five languages."""
    found = (_flag(rule, one) for rule, pattern in _INJECTIONS.items() for one in _compiled(pattern).finditer(text))
    return _apart(found)


def personal_data(text: str) -> list[Flag]:
    """Find what has a telling form. Names and street addresses have none."""
    if not _compiled(_MAY_BE_PERSONAL).search(text):
        return []
    found = (
        _flag(rule, one)
        for rule, (pattern, holds) in _PERSONAL.items()
        for one in _compiled(pattern).finditer(text)
        if holds(one[0])
    )
    return _apart(found)


def starred(text: str, flags: Iterable[Flag]) -> str:
    """Put a star for each character of flags that are apart and in order, so that places in the text stay true."""
    pieces, at = [], 0
    for flag in flags:
        pieces += [text[at : flag.start], "*" * (flag.end - flag.start)]
        at = flag.end
    return "".join(pieces) + text[at:]


def without_personal_data(value: JsonValue) -> JsonValue:
    """Mask it in every text within the value."""
    if isinstance(value, dict):
        return {key: without_personal_data(one) for key, one in value.items()}
    if isinstance(value, list):
        return [without_personal_data(one) for one in value]
    return starred(value, personal_data(value)) if isinstance(value, str) else value


def masked_in(record: M, *fields: str) -> M:
    """Mask personal data in those of these fields that the record has."""
    worded = record.model_dump(mode="json", include={*fields})
    masked = {key: hidden for key, one in worded.items() if (hidden := without_personal_data(one)) != one}
    return record.model_validate(dict(record) | masked) if masked else record


def unfounded(text: str, vocabulary: Vocabulary, *, evidence: str | None, acted: bool = False) -> list[Flag]:
    """Find claims of a deed where none was done, and figures that the evidence, if there is any, does not have."""
    sentences = () if acted else re.finditer(r"\S.*?(?:[.!?](?=\s)|$)", text, re.MULTILINE)
    deeds = [_flag("deed", one) for one in sentences if claims(one[0], vocabulary)]
    if evidence is None:
        return deeds
    known = {value for one in _NUMBER.findall(evidence.replace("_", " ")) for value in _values(one)}
    # An answer may round a reading, and tell the time by twelve hours.
    known |= {int(one + 0.5) for one in known} | {round(one, 1) for one in known}
    known |= {int(hour) % 12 or 12 for hour in re.findall(r"\b(\d\d):\d\d", evidence)}
    bare = _LIST_MARK.sub(lambda mark: " " * len(mark[0]), text)
    figures = (_flag("figure", one) for one in _NUMBER.finditer(bare) if known.isdisjoint(_values(one[0])))
    return _apart(iter((*deeds, *figures)))


def _values(figure: str) -> set[float]:
    """A comma or a point may part thousands, or stand before decimals."""
    *whole, last = re.split("[.,]", figure)
    values = {float(f"{''.join(whole)}.{last}" if whole else last)}
    return values | ({float("".join((*whole, last)))} if len(last) == 3 else set())


def _digits(text: str) -> list[int]:
    return [int(one) for one in text if one.isdecimal()]


def _is_a_card(text: str) -> bool:
    digits = _digits(text)[::-1]
    return (sum(digits[::2]) + sum(sum(divmod(2 * one, 10)) for one in digits[1::2])) % 10 == 0


def _is_an_iban(text: str) -> bool:
    bare = text.replace(" ", "")
    return bare.isascii() and int("".join(str(int(one, 36)) for one in bare[4:] + bare[:4])) % 97 == 1


def _is_a_phone(text: str) -> bool:
    return 9 <= len(_digits(text)) <= 15 and not re.match(r"\d\d[./-]\d\d[./-]\d{4}", text)


_AT, _DOT, _ENDING = ("|".join(sorted(one)) for _, one in LEXICON.spoken_addresses)
_SPOKEN_DOT = rf" (?:{_DOT}) "
_SPOKEN_ADDRESS = (
    rf"\b[\w.+-]{{1,64}}(?:{_SPOKEN_DOT}\w{{1,64}}){{0,3}} (?:{_AT}) [\w-]{{1,63}}"
    rf"(?:(?:\.|{_SPOKEN_DOT})[\w-]{{1,63}}){{0,3}}{_SPOKEN_DOT}(?:{_ENDING})\b"
)
_MAY_BE_PERSONAL = rf"@|\d(?:\D{{0,2}}\d){{3}}|{_SPOKEN_DOT}"
"""One search spares most texts the others, as when a month of traces is exported."""
_PERSONAL: dict[str, tuple[str, Callable[[str], bool]]] = {
    "email_address": (rf"\b[\w.+-]{{1,64}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,5}}|{_SPOKEN_ADDRESS}", bool),
    "iban": (r"\b[A-Z]{2}\d{2}(?: ?(?-i:[A-Z0-9]{4})){2,7}(?: ?(?-i:[A-Z0-9]{1,3}))?\b", _is_an_iban),
    "card_number": (r"\b[2-6](?:[ -]?\d){12,18}\b", _is_a_card),
    "ip_address": (r"\b\d{1,3}(?:\.\d{1,3}){3}\b", lambda text: max(map(int, text.split("."))) < 256),
    "phone_number": (
        r"(?<![\w.,])(?:(?:\+|\(?0)\d(?:[ ()./-]{0,2}\d){6,14}|\(?\d{3}\)?[ .-]\d{3}[.-]\d{4})\b",
        _is_a_phone,
    ),
}
INJECTION_RULES, PERSONAL_RULES = tuple(_INJECTIONS), tuple(_PERSONAL)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("'", "['’]"), re.IGNORECASE | re.MULTILINE)


def _flag(rule: str, found: re.Match[str]) -> Flag:
    return Flag(rule, found.start(), found.end(), found[0])


def _apart(flags: Iterator[Flag]) -> list[Flag]:
    """Of two that overlap, the one that starts first stays, and of those the longer."""
    kept: list[Flag] = []
    for flag in sorted(flags, key=lambda one: (one.start, -one.end)):
        if not kept or flag.start >= kept[-1].end:
            kept.append(flag)
    return kept
