"""Tells whether two wordings of a reply state the same facts. Where words cannot show it, they do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agenthub.core.text import Words, words
from agenthub.language.catalogue import Language
from agenthub.language.cues import UNITS, Cue, meaning
from agenthub.language.phrases import Phrases
from agenthub.language.vocabulary import Vocabulary
from agenthub.wording.claims import claims
from agenthub.wording.cleaning import Sentences
from agenthub.wording.lexicon import LEXICON

_STATES = meaning(
    "on off open close lock unlock unlatch arm disarm start stop pause resume mute unmute next previous dock"
    " up down above below max min home away gerund later everywhere everything except"
)
_DENIAL = "denial"


@dataclass
class _Facts:
    """What one sentence states. Each list is in spoken order, which ties a name to its state and its number."""

    names: list[Words] = field(default_factory=list)
    amounts: list[object] = field(default_factory=list)
    states: list[object] = field(default_factory=list)
    things: set[Words] = field(default_factory=set)
    troubled: bool = False
    others: list[str] = field(default_factory=list, compare=False)


def same_facts(plain: str, rewrite: str, names: Sequence[str], language: Language) -> bool:
    vocabulary = language.vocabulary
    before, after = Sentences().whole(plain), Sentences().whole(rewrite)
    old, new = ([words(sentence) for sentence in sentences] for sentences in (before, after))
    if not old or not new:
        return False
    if old[0] in (words(language.replies.say(f"readings.{answer}", detail="")) for answer in ("yes", "no")):
        if new[0][: len(old[0])] != old[0]:
            return False
        old, new = old[1:], [new[0][len(old[0]) :], *new[1:]]
    named = Phrases((name, words(name)) for name in names if words(name))
    stated, restated = ([_read(said, named, language) for said in sentences] for sentences in (old, new))
    if [facts for facts in stated if facts != _Facts()] != [facts for facts in restated if facts != _Facts()]:
        return False
    doer = LEXICON.rewriting[language.code].doer
    tells_of_a_deed = any(claims(one, vocabulary) or claims(f"{doer} {one}", vocabulary) for one in before)
    if not tells_of_a_deed and any(claims(one, vocabulary) for one in after):
        return False
    # Any other word may be a fact too, such as an item on a list or the weather, so it stays, and in its order.
    kept = (word for facts in restated for word in facts.others)
    return all(word in kept for facts in stated for word in facts.others)


def _read(said: Words, names: Phrases[Words], language: Language) -> _Facts:
    vocabulary, own = language.vocabulary, LEXICON.rewriting[language.code]
    facts, at = _Facts(), 0
    while at < len(said):
        word, end = said[at], at + 1
        if name := next(names.at(said, at), None):
            end = name[0]
            facts.names.append(name[1])
        elif word in own.regrets:
            facts.troubled = True
        elif word in LEXICON.denials or word in own.troubles:
            facts.troubled = True
            facts.states.append(_DENIAL if word in LEXICON.denials else word)
        elif amount := vocabulary.numbers.at(said, at) or next(vocabulary.percentages.at(said, at), None):
            end = amount[0]
            facts.amounts.append(amount[1])
        elif word[-1].isdigit():
            facts.amounts.append(word)
        elif cue := _cue(said, at, vocabulary):
            end, means = cue
            (facts.amounts if means & UNITS else facts.states).append(means)
        elif word not in own.dispensable:
            facts.others.append(word)
            if any(table[(word,)] for table in (vocabulary.kinds, vocabulary.colors, vocabulary.groceries)):
                facts.things.add((word,))
        at = end
    return facts


def _cue(said: Words, start: int, vocabulary: Vocabulary) -> tuple[int, frozenset[Cue]] | None:
    """Find the longest phrase here that gives a state, a direction or a unit, with all that it can mean."""
    found = [(end, facts) for end, means in vocabulary.cues.at(said, start) if (facts := means & (_STATES | UNITS))]
    if not found:
        return None
    return found[0][0], frozenset(cue for end, facts in found if end == found[0][0] for cue in facts)
