"""A language's words, indexed for the parser and the resolver."""

from collections.abc import Iterator
from dataclasses import dataclass

from agenthub.core.text import Words, fold, words
from agenthub.language.cues import meaning
from agenthub.language.numbers import Numbers
from agenthub.language.phrases import Phrases, by_key, listed
from agenthub.language.schema import WordsFile
from agenthub.language.times import TimeWords

SHORTEST_STEM = 3
GAP = "..."
"""Stands between a verb and its particle: "let ... down"."""


@dataclass(frozen=True, slots=True)
class KindWord:
    kind: str
    many: bool


@dataclass(frozen=True, slots=True)
class FrameWords:
    action: str
    before: Phrases[str]
    between: Phrases[str] | None
    after: Phrases[str]
    target_first: bool
    args: tuple[tuple[str, str | bool], ...]
    follows: bool
    groceries: bool


class Vocabulary:
    def __init__(self, code: str, data: WordsFile, times: TimeWords) -> None:
        self.data = data
        self.times = times
        self.numbers = Numbers(code, data.numbers)
        cues = [(phrase.partition(GAP), meaning(key)) for key, phrases in data.cues.items() for phrase in phrases]
        self.cues = Phrases((phrase, means) for (phrase, gap, _), means in cues if not gap)
        self.split_verbs = Phrases((verb, (words(particle), means)) for (verb, gap, particle), means in cues if gap)
        self.past_verbs = frozenset(data.past_verbs)
        self.kinds = Phrases(
            (phrase, KindWord(kind, many))
            for kind, said in data.kinds.items()
            for many, phrases in ((False, said.one), (True, said.many))
            for phrase in phrases
        )
        self.kind_words = self.kinds.vocabulary()
        self.percentages = Phrases(data.numbers.percentages.items())
        self.degrees = Phrases(data.numbers.degrees.items())
        self.colors = by_key(data.colors)
        self.whites = Phrases(data.whites.items())
        self.options = by_key(data.options)
        frames = [
            FrameWords(
                frame.action,
                listed(frame.before),
                listed(frame.between) if frame.between else None,
                listed(frame.after),
                frame.first == "target",
                tuple(frame.args.items()),
                frame.follows,
                frame.groceries,
            )
            for frame in data.frames
        ]
        self.frames = [frame for frame in frames if not frame.action.startswith("memory.")]
        self._frames_from = {
            word: [frame for frame in self.frames if frame.before.may_start_with(word)]
            for word in {""}.union(*(frame.before.vocabulary() for frame in self.frames))
        }
        self.memory_frames = [frame for frame in frames if frame.action.startswith("memory.")]
        self.misheard = Phrases((phrase, meaning(key)) for key, phrases in data.misheard.items() for phrase in phrases)
        self.repairable_verbs = frozenset(map(fold, data.repairable_verbs))
        self.days = Phrases((phrase, day) for day in data.days for phrase in day.said)
        self.compounds = bool(data.names.compound_links)
        self._false_endings = frozenset(map(fold, data.names.false_endings))
        self.without = frozenset(map(fold, data.lists.without))
        self.joiners = frozenset(map(fold, data.lists.joiners))
        self.groceries = by_key({"whole": data.lists.groceries, "ingredient": data.lists.ingredients})
        self.single_items = listed(data.lists.single_items)
        answers = data.answers
        by_role: dict[str, list[str]] = answers.model_dump(exclude={"ordinals"})
        self.answers = by_key(by_role)
        self.answer_words = {role: listed(phrases).vocabulary() for role, phrases in by_role.items()}
        self.ordinals = Phrases((phrase, at) for at, phrases in enumerate(answers.ordinals) for phrase in phrases)
        self._endings = [(fold(one), fold(many)) for one, many in data.names.plural_endings]
        self.drives = frozenset(map(fold, data.names.drives))
        self.minor = frozenset(map(fold, data.names.minor))
        self.minor_in_places = self.minor | frozenset(map(fold, data.names.minor_in_places))
        self.item_asides = listed(data.lists.asides)
        self.harmless = frozenset(word for phrase in data.remarks.harmless for word in words(phrase))
        self.before_places = frozenset(map(fold, data.remarks.before_places))
        self.acknowledgements = listed(data.remarks.acknowledgements)
        self.feedback = by_key(data.feedback.model_dump())
        self.question_words = frozenset(map(fold, data.question_words))
        self.common = self.minor | self.question_words | frozenset(map(fold, data.memory.common))
        self.secured = frozenset(map(fold, data.memory.secured))
        self.not_facts = listed(data.memory.not_facts)
        self.for_everyone = listed(data.memory.for_everyone)
        self.whereabouts = listed(data.memory.whereabouts)
        self._synonyms = Phrases(
            (phrase, words(other)) for group in data.names.synonyms for phrase in group for other in group
        )
        self._heads = {
            kind: {self._from_head(words(phrase))[0] for phrase in (*said.one, *said.many)}
            for kind, said in data.kinds.items()
        }
        self.rooms = {word for room in data.names.rooms for word in words(room)}
        self._meaningful = self.cues.vocabulary() | self.kind_words | self.colors.vocabulary() | self.rooms

    def frames_from(self, word: str) -> list[FrameWords]:
        """Give the frames that may start with a word. Some start with free text, and so with any."""
        return self._frames_from.get(word, self._frames_from[""])

    def means_something(self, word: str) -> bool:
        """Tell whether a word has a meaning of its own, and so must not be bent into a name."""
        return word in self._meaningful or self.numbers.is_number(word)

    def forms(self, word: str) -> set[str]:
        """Give the word as it may stand in a name: singular or plural, digits or letters."""
        if twin := self.numbers.twin(word):
            return {word, twin}
        found = {word}
        for one, many in self._endings if len(word) > 1 and word.isalpha() else ():
            if word.endswith(many) and len(word) > len(many) + 1:
                found.add(word.removesuffix(many) + one)
            if word.endswith(one):
                found.add(word.removesuffix(one) + many)
        return found

    def variants(self, said: Words) -> Iterator[Words]:
        """Yield the words, then the same with one phrase exchanged for a synonym."""
        yield said
        for start in self._synonyms.starts(said):
            for end, synonym in self._synonyms.at(said, start):
                if synonym != said[start:end]:
                    yield (*said[:start], *synonym, *said[end:])

    def head_kinds(self, name: Words) -> list[KindWord]:
        """Say what a name calls its thing: "Desk Lamp 2" is a lamp, and "Lamp Timer" is not."""
        core = tuple(word for word in name if not word[-1].isdigit())
        placeless = tuple(word for word in core if word not in self.rooms and word not in self.minor_in_places)
        return self._kinds_at_head(core) or self._kinds_at_head(placeless)

    def _kinds_at_head(self, core: Words) -> list[KindWord]:
        last = self.data.names.head == "last"
        for size in range(min(len(core), 3), 0, -1):
            if found := self.kinds[core[-size:] if last else core[:size]]:
                return found
        return self._kinds_ending(core[-1]) if core else []

    def _kinds_ending(self, word: str) -> list[KindWord]:
        """Find the lamp in "Stehlampe"."""
        tails = (word[at:] for at in (0, *range(SHORTEST_STEM, len(word) - 2))) if self.compounds else ()
        return self.kinds[(next((tail for tail in tails if self.kinds[(tail,)] or tail in self._false_endings), ""),)]

    def head_words(self, kind: str) -> set[str]:
        """Give the words of which a name must hold one to be called that kind."""
        return self._heads.get(kind, set())

    def kinds_within(self, name: Words) -> list[str]:
        """Give the kinds that a name mentions, in order."""
        mentioned = (
            word.kind
            for start in range(len(name))
            for word in [word for _, word in self.kinds.at(name, start)] or self._kinds_ending(name[start])
        )
        return list(dict.fromkeys(mentioned))

    def _from_head(self, phrase: Words) -> Words:
        return phrase[::-1] if self.data.names.head == "last" else phrase
