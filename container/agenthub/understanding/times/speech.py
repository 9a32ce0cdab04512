"""A sentence, read for its times and for the tagged phrases of one family."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from agenthub.actions.definition import Prepared, Registry
from agenthub.actions.situation import Situation
from agenthub.core.plan import Recent, Step
from agenthub.core.text import Token, Words, tokens, words
from agenthub.language.cues import IDLE_AT_START, Cue, Meaning, meaning
from agenthub.language.times import Tags
from agenthub.language.vocabulary import SHORTEST_STEM, Vocabulary
from agenthub.understanding.effort import Effort
from agenthub.understanding.parser import NotUnderstood, Parsed, parse
from agenthub.understanding.search import Attempt, Search
from agenthub.understanding.times.atoms import Atoms
from agenthub.understanding.times.spans import Sort, Span, find_spans

_IDLE = meaning("filler")
_DOUBTS = meaning("negation condition past")


@dataclass(frozen=True, slots=True)
class Tagged:
    """With no tags, it is one word that the table does not know."""

    start: int
    end: int
    tags: Tags = frozenset()


@dataclass(frozen=True)
class Speech:
    text: str
    recent: Recent
    registry: Registry
    situation: Situation
    attempts: list[Attempt] = field(default_factory=list, compare=False)
    effort: Effort = field(default_factory=Effort, compare=False)
    """Both are shared with every piece that is cut from this sentence."""

    @cached_property
    def tokens(self) -> list[Token]:
        whole, endings = tokens(self.text), tuple(self.vocabulary.times.endings)
        return [half for one in whole for half in (self._halves(one) if one.word.endswith(endings) else (one,))]

    def _halves(self, token: Token) -> Iterator[Token]:
        """Split "Nudeltimer" and "maandagochtend"."""
        times, word = self.vocabulary.times, token.word
        known = times.days[(word,)] or any(table[(word,)] for table in times.tables.values())
        for ending, meant in () if known else times.endings.items():
            stem, cut = word.removesuffix(ending), token.end - len(ending)
            fits = times.weekdays[(stem,)] if times.parts[(meant,)] else len(stem) >= SHORTEST_STEM
            if stem != word and fits:
                yield from (Token(stem, token.start, cut), Token(meant, cut, token.end))
                return
        yield token

    @cached_property
    def plainly(self) -> Parsed:
        """What the parser for commands and questions makes of it."""
        search = Search(self.text, self.registry, self.situation, self.attempts, self.effort)
        return parse(search, tokens(self.text), self.recent)

    @cached_property
    def words(self) -> Words:
        return tuple(token.word for token in self.tokens)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.situation.language.vocabulary

    @cached_property
    def atoms(self) -> Atoms:
        return Atoms(self.words, self.vocabulary, self.situation.now().date())

    def spans(self, *, by_clock: bool, loose: bool = False) -> list[Span]:
        if (by_clock, loose) not in self._spans and self._may_say_a_time:
            self._spans[by_clock, loose] = find_spans(self.atoms, by_clock=by_clock, loose=loose)
        return [*self._spans.get((by_clock, loose), ())]

    @cached_property
    def _spans(self) -> dict[tuple[bool, bool], list[Span]]:
        return {}

    @cached_property
    def _may_say_a_time(self) -> bool:
        vocabulary = self.vocabulary
        return any(word in vocabulary.times.telling_words or vocabulary.numbers.is_number(word) for word in self.words)

    def prepared(self, step: Step) -> Prepared:
        return self.registry.propose(step, self.situation).prepared

    def has_effects(self, step: Step) -> bool:
        return self.registry.has_effects(step.action)

    def quote(self, start: int, end: int) -> str:
        """Give words as they were written."""
        return self.text[self.tokens[start].start : self.tokens[end - 1].end] if start < end else ""

    def without(self, positions: Collection[int]) -> "Speech":
        """Give the sentence with those words cut out, and with the punctuation between them."""
        pieces, kept_from = [], 0
        for at in sorted(positions):
            if at - 1 not in positions:
                pieces.append(self.text[kept_from : self.tokens[at].start].rstrip(" ,"))
            kept_from = self.tokens[at].end
        pieces.append(self.text[kept_from:].lstrip(" ,.") if positions else self.text)
        text = " ".join(filter(None, (piece.strip(" ,") for piece in pieces)))
        return replace(self, text=text)

    def only(self, start: int, end: int) -> "Speech":
        until = self.tokens[end - 1].end if start < end < len(self.tokens) else len(self.text)
        text = self.text[self.tokens[start].start : until] if start < end else ""
        return replace(self, text=text)

    def phrase_at(self, table: str, at: int, *wanted: str) -> Tagged | None:
        """Give the longest phrase that starts here, with all the tags that it has. `wanted` asks for one of those."""
        found = list(self.vocabulary.times.tables[table].at(self.words, at))
        end = next((end for end, tags in found if not wanted or not tags.isdisjoint(wanted)), None)
        return Tagged(at, end, frozenset().union(*(tags for last, tags in found if last == end))) if end else None

    def find(self, table: str, *wanted: str) -> Tagged | None:
        """Give the first phrase with one of those tags."""
        for at in self.vocabulary.times.tables[table].starts(self.words):
            if found := self.phrase_at(table, at, *wanted):
                return found
        return None

    def tagged(self, table: str, spans: Iterable[Span] = ()) -> list[Tagged]:
        """Cover all the words outside the spans. Politeness is tagged "glue", and "can you" also "request"."""
        taken = {at for span in spans for at in span.positions}
        found: list[Tagged] = []
        at = 0
        while at < len(self.words):
            if at in taken:
                at += 1
                continue
            leading = all("glue" in one.tags for one in found)
            limit = min((one for one in taken if one > at), default=len(self.words))
            found.append(self._longest(table, at, limit, IDLE_AT_START if leading else _IDLE))
            at = found[-1].end
        return found

    def _longest(self, table: str, at: int, limit: int, idle: Meaning) -> Tagged:
        said = self.words[:limit]
        own = list(self.vocabulary.times.tables[table].at(said, at))
        polite = [(end, cues) for end, cues in self.vocabulary.cues.at(said, at) if cues & idle]
        end = max((end for end, _ in (*own, *polite)), default=at + 1)
        tags = frozenset[str]().union(*(tags for last, tags in own if last == end))
        if not tags and polite:
            tags = frozenset({"glue"})
        asks_for = any(Cue.REQUEST in cues for last, cues in polite if last == end)
        return Tagged(at, end, tags | {"request"} if asks_for else tags)

    def is_idle(self, start: int, end: int) -> bool:
        """Tell whether the words are no more than "okay, can you please"."""
        ends = (after for after, cues in self.vocabulary.cues.at(self.words[:end], start) if cues & IDLE_AT_START)
        return start >= end or any(self.is_idle(after, end) for after in ends if after > start)

    def without_closing(self, start: int, end: int) -> int:
        """Give the end of free text, before any "please" that closes it."""
        cuts = (at for at in range(start + 1, end) if self.vocabulary.item_asides[self.words[at:end]])
        return next(cuts, end)

    def has_doubts(self, start: int, end: int) -> bool:
        """Tell whether a "not", an "if" or a "yesterday" is among the words."""
        cues = self.vocabulary.cues
        return any(found & _DOUBTS for at in range(start, end) for _, found in cues.at(self.words[:end], at))

    def hides_a_time(self, timing: Sequence[Span], start: int, end: int) -> bool:
        """Tell whether free text holds a "next month" or an "except on Sunday" that `timing` would leave out."""
        has_a_day = any(one.sort in (Sort.DAY, Sort.DURATION) for one in timing)
        starts = {one.start for one in self.spans(by_clock=True)}
        for at in range(start, end):
            cues = self.vocabulary.cues.at(self.words, at)
            if any(
                after in starts and (Cue.EXCEPT in found or (Cue.AND in found and at == start)) for after, found in cues
            ):
                return True
            if phrase := self.phrase_at("later", at, "unread", "unread_beside"):
                # One word may stand between them: "on the first of every month".
                is_beside = any(one.start - 1 <= phrase.end and phrase.start <= one.end + 1 for one in timing)
                touches = any(phrase.end == one.start or phrase.start == one.end for one in timing)
                if touches or ("unread" in phrase.tags and (is_beside or not has_a_day)):
                    return True
        return False

    @property
    def says_then(self) -> bool:
        """The word may follow the verb: "und schalte dann das Licht aus"."""
        said = f" {' '.join(self.words)} "
        return any(f" {' '.join(words(then))} " in said for then in self.vocabulary.data.models.then)

    @property
    def ends_in_a_question_mark(self) -> bool:
        return self.text.rstrip().endswith("?")

    def is_puzzled(self, parsed: Parsed) -> bool:
        """Tell whether the parser has nothing more to say than that it did not understand."""
        say = self.situation.language.replies.say
        return isinstance(parsed, NotUnderstood) and parsed.speech in (say("not_understood"), say("not_now"))
