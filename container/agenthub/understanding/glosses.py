"""Notes, for the trace, what each word was taken for and which readings were weighed. It holds no word itself."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from pydantic import JsonValue

from agenthub.actions.situation import Situation
from agenthub.core.plan import DEFER, Plan, Selector, Step
from agenthub.core.text import Token, tokens, words
from agenthub.language.cues import UNITS, Cue, meaning
from agenthub.understanding.codes import MASK
from agenthub.understanding.parser import LONGEST_SENTENCE_WORDS
from agenthub.understanding.parts import Part
from agenthub.understanding.readings import Reading
from agenthub.understanding.search import Attempt, Parse

MOST_READINGS = 5
MOST_TARGETS = 5
_LINKING = meaning("article in of to at by clock and also request opener filler imperative finite gerund transitive")
_POINTING = meaning("all except here everywhere everything it them one other")
_ASKING = meaning("ask what which count any who where why state")
_Gloss: TypeAlias = tuple[int, int, str, str]
"""Where the words start and end in the text, their role, and the cues that they stand for."""


def glossed(safe_text: str, plan: Plan, attempts: Sequence[Attempt], situation: Situation) -> dict[str, JsonValue]:
    """Nothing is noted of what was masked, nor of readings that may have taken it for a value."""
    shown = safe_text.removesuffix(MASK)
    used = [one for one in attempts if one.parse.works and all(_is_in(step, plan) for step in one.parse.plan)]
    if not plan:
        used = [one for one in attempts[:1] if one.parse.readings]
    found: dict[int, _Gloss] = {}
    for attempt in used:
        for gloss in _placed(attempt, shown, situation):
            found.setdefault(gloss[0], gloss)
    # The rest of "turn on the lamp and wake me at seven" was read by a pattern.
    is_whole = used and all(any(_is_in(step, (one,)) for it in used for step in it.parse.plan) for one in plan)
    covered = {at for start, end, _, _ in found.values() for at in range(start, end)}
    # The parser does not read a long text, and a language with no grammar has no list of its words.
    said = tokens(shown) if plan or situation.language.has_grammar else []
    for token in said if len(said) <= LONGEST_SENTENCE_WORDS else ():
        if token.start not in covered:
            role = _left_over(plan) if is_whole else _on_its_own(token.word, plan, situation)
            found[token.start] = token.start, token.end, role, ""
    notes: dict[str, JsonValue] = {
        "reader": "grammar" if used else "pattern" if plan else "none",
        "words": ";".join(" ".join(map(str, gloss)).strip() for gloss in sorted(found.values())),
    }
    if used and shown == safe_text:
        notes["readings"] = _weighed([one.parse for one in used], taken=bool(plan))
    return notes


def _is_in(step: Step, plan: Plan) -> bool:
    """A step can have become a guess or a condition since it was read, or have been put off."""

    def aim(target: Selector | None) -> object:
        return target and (target.name, target.kind, target.place, target.entity_ids)

    for one in (*plan, *(one.only_if for one in plan if one.only_if)):
        deed = (one.args["action"], one.args.get("args", {})) if one.action == DEFER else (one.action, one.args)
        if deed == (step.action, step.args) and aim(one.target) == aim(step.target):
            return True
    return False


def _placed(attempt: Attempt, shown: str, situation: Situation) -> Iterator[_Gloss]:
    """An attempt may be at a copy of the sentence with words cut out, so its own are looked for in their order."""
    spans: list[tuple[int, int] | None] = []
    cursor = 0
    for token in attempt.tokens:
        quote = attempt.text[token.start : token.end]
        start = token.start if shown.startswith(attempt.text[: token.end]) else shown.find(quote, cursor)
        spans.append((start, start + len(quote)) if start >= 0 else None)
        cursor = max(cursor, start + len(quote)) if start >= 0 else cursor
    for first, last, role, cues in _roles(attempt.parse, attempt.tokens, situation):
        if (opening := spans[first]) and (closing := spans[last - 1]):
            yield opening[0], closing[1], role, cues


def _roles(parse: Parse, said: Sequence[Token], situation: Situation) -> Iterator[_Gloss]:
    """As `_placed`, but counted in words."""
    targets = [step.target for step in parse.plan if step.target]
    taken: set[int] = set()
    for clause in parse.clauses:
        if clause.frame and clause.frame.text:
            taken.update(range(*clause.frame.text))
            yield *clause.frame.text, "text", ""
        for part in clause.parts:
            taken.update(range(part.start, part.end))
            yield part.start, part.end, *_role(part, said[part.start].word, targets)
    rest = "pattern" if any(clause.frame for clause in parse.clauses) else "filler"
    for at in (at for at in range(len(said)) if at not in taken):
        joins = any(Cue.AND in cues for cues in situation.language.vocabulary.cues[(said[at].word,)])
        yield at, at + 1, "link" if joins else rest, ""


def _role(part: Part, word: str, targets: Sequence[Selector]) -> tuple[str, str]:
    if part.value:
        return "time" if part.value.day else "value", "color" if part.value.color else part.value.unit or ""
    if part.is_noun:
        aimed = [*targets, *(one for target in targets for one in target.without)]
        if any(word in words(one.name or "") for one in aimed):
            return "name", ""
        return "place" if any(word in words(one.place or "") for one in aimed) else "kind", ""
    if not (cues := part.cues - _LINKING - UNITS):
        return "command" if part.pair or Cue.IMPERATIVE in part.cues else "link", ""
    return "pointer" if cues <= _POINTING else "question" if cues <= _ASKING else "command", " ".join(sorted(cues))


def _left_over(plan: Plan) -> str:
    return "time" if any(step.action == DEFER for step in plan) else "context"


def _on_its_own(word: str, plan: Plan, situation: Situation) -> str:
    """Outside the grammar no word has a role of its own. What can be told is whether it is kept, or known at all."""
    vocabulary, index = situation.language.vocabulary, situation.index
    kept = (step.args.get(key) for step in plan for key in ("text", "name", "title", "label"))
    if any(isinstance(text, str) and word in words(text) for text in kept):
        return "text"
    if plan:
        return "value" if vocabulary.numbers.is_number(word) else "pattern"
    in_names = any(names.knows(form) for form in vocabulary.forms(word) for names in (index.names, index.place_names))
    is_known = in_names or vocabulary.means_something(word) or word in vocabulary.times.telling_words
    return "known" if is_known or vocabulary.answers[(word,)] or vocabulary.numbers.is_number(word) else "unknown"


def _weighed(parses: Sequence[Parse], *, taken: bool) -> list[JsonValue]:
    """Each is its action, its first targets, how many it has, its cost, and whether it was taken."""
    best = [(one, taken) for parse in parses for one in parse.readings]
    rivals = sorted((one for parse in parses for one in parse.rivals), key=lambda one: one.cost)
    found: dict[object, JsonValue] = {}
    for reading, won in (*best, *((one, False) for one in rivals)):
        if len(found) < max(MOST_READINGS, len(best)) and (reading.entity_ids or (reading, won) in best):
            found.setdefault((reading.step.action, *reading.entity_ids), _noted(reading, won=won))
    return list(found.values())


def _noted(reading: Reading, *, won: bool) -> JsonValue:
    entity_ids = reading.entity_ids
    return [reading.step.action, [*entity_ids[:MOST_TARGETS]], len(entity_ids), round(reading.cost, 2), won]
