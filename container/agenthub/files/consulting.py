"""Chooses what a turn is shown of files: those of its conversation, and the household's documents."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import PurePosixPath

from agenthub.core.traces import Usage
from agenthub.files.kinds import Kind
from agenthub.files.library import Hit, Library
from agenthub.files.passages import PASSAGE_CHARS
from agenthub.files.ranking import wording_of
from agenthub.files.records import File
from agenthub.files.terms import terms
from agenthub.language.catalogue import Language

MOST_PICTURES = 4
DOCUMENT_PASSAGES = 3
LEAST_SCORE = 0.4
"""For a document that nobody has pointed at to be shown to a model."""
LEAST_QUOTED_SCORE = 0.55
"""For a passage to be read out with no model to judge it."""
LONGEST_FOLLOW_UP_TERMS = 2
QUOTE_CHARS = 240
FEWEST_SHARED_TERMS = 2
_ENTRY = re.compile(r"[^\n:,]{1,40}: ")
"""As in "wifi password: orange"."""


@dataclass(frozen=True, kw_only=True)
class Question:
    text: str
    language: Language
    earlier: Sequence[str] = ()
    """What was asked before, the latest first. "And how do I fix it?" names nothing by itself."""
    usage: list[Usage] | None = None
    """See `Library.search`."""


@dataclass(kw_only=True)
class Material:
    """Nobody vouches for any of it, not even for the names."""

    passages: list[Hit] = field(default_factory=list)
    is_whole: bool = True
    pictures: list[tuple[File, str]] = field(default_factory=list)
    unread: list[tuple[File, str]] = field(default_factory=list)
    """With the key of the reply that says why."""


async def from_attachments(library: Library, files: Sequence[File], question: Question, most_chars: int) -> Material:
    """Give short files whole. Of long ones give what fits the question, then what follows that, then a sample."""
    readings, material = await library.ingest.reading_of(files), Material()
    for file in files:
        reading = readings[file.id]
        if reading.problem or not reading.is_done:
            material.unread.append((file, reading.problem or "unfinished"))
    for file in [one for one in files if one.kind is Kind.IMAGE][-MOST_PICTURES:]:
        material.pictures += [(file, url)] if (url := await library.picture(file)) else []
    texts = [one for one in files if readings[one.id].passages and not readings[one.id].problem]
    if sum(readings[one.id].chars for one in texts) <= most_chars:
        for file in texts:
            material.passages += await library.passages(file, range(readings[file.id].passages))
        return material
    count = most_chars // PASSAGE_CHARS + 1
    hits = await _search(library, texts, question, limit=count * 2 // 3, follows=True)
    after = [one for hit in hits[:2] for one in await library.passages(hit.file, [hit.place + 1])]
    samples = [
        await library.passages(file, [readings[file.id].passages * at // count for at in range(count)])
        for file in reversed(texts)
    ]
    chosen = _within(chain(hits, after, _in_turn(samples)), most_chars)
    material.passages, material.is_whole = sorted(chosen, key=lambda hit: (texts.index(hit.file), hit.place)), False
    return material


async def from_documents(
    library: Library,
    question: Question,
    store_ids: Sequence[str] | None = None,
    *,
    limit: int = DOCUMENT_PASSAGES,
    least_score: float = LEAST_SCORE,
) -> list[Hit]:
    """Give the best passages of these vector stores, or else of those that answer questions."""
    if not (files := await library.documents(store_ids)):
        return []
    follows = len(wording_of(question.text, question.language).weights) <= LONGEST_FOLLOW_UP_TERMS
    hits = await _search(library, files, question, limit=limit, follows=follows)
    return [hit for hit in hits if hit.score >= least_score]


async def quotation(library: Library, files: Sequence[File], question: Question) -> tuple[Hit, str] | None:
    """Give the words of a passage that plainly answers, from the sentence that fits best on."""
    hits = await library.search(
        question.text, files, question.language, limit=1, least_score=LEAST_QUOTED_SCORE, usage=question.usage
    )
    if not hits:
        return None
    weights = wording_of(question.text, question.language).weights
    sentences = _sentences(hits[0].text)
    fits = [sum(weights.get(term, 0) for term in set(terms(one))) for one in sentences]
    held = sum(weights.get(term, 0) for term in set(terms(hits[0].text)))
    # One shared word is chance, unless it is a code, or the speaker has attached the file.
    if not any(fits) or (held < FEWEST_SHARED_TERMS and not hits[0].file.owner):
        return None
    start = fits.index(max(fits))
    quoted = sentences[start : start + 1]
    for sentence in sentences[start + 1 :]:
        # A heading or a question has its answer in the next paragraph.
        if not sentence and quoted[-1][-1] not in ".!。":
            continue
        # A row of a table is followed by another row, which is about something else.
        if (
            not sentence
            or " | " in sentence
            or all(map(_ENTRY.match, (quoted[0], sentence)))
            or len(" ".join(quoted)) + len(sentence) > QUOTE_CHARS
            or _starts_alike(quoted[0], sentence)
        ):
            break
        quoted.append(sentence)
    return hits[0], " ".join(one if one[-1] in ".!?。:" else f"{one}." for one in quoted).replace(" | ", ", ")


def _sentences(text: str) -> list[str]:
    """An empty one ends a paragraph. A row of a table stays whole."""
    # A line that starts with a small letter only goes on with the one before, unless it is a row or an entry.
    flowing = re.sub(rf"(?<!\n)\n(?=[a-zß-ÿ])(?!.* \| |{_ENTRY.pattern})", " ", text)
    lines = (re.sub("[*`]", "", line).strip("#->| ") for line in flowing.split("\n"))
    return [one for line in lines for one in ([line] if " | " in line else re.split(r"(?<=[.!?。]) +", line))]


def source_of(answer: str, hits: Sequence[Hit], question: Question) -> Hit | None:
    """Tell which passage an answer has drawn on: it shares words with it that the question did not have."""
    common = {term for word in question.language.vocabulary.common for term in terms(word)}
    own = set(terms(answer)) - set(terms(question.text)) - common
    shared = [len(own.intersection(terms(hit.text))) for hit in hits]
    enough = max(min(FEWEST_SHARED_TERMS, len(own)), len(own) / 4, 1)
    return hits[shared.index(max(shared))] if hits and max(shared) >= enough else None


def spoken_name(file: File) -> str:
    return " ".join(re.split(r"[-_\s]+", PurePosixPath(file.name).stem)).strip() or file.name


def _starts_alike(first: str, second: str) -> bool:
    """As "E4 means..." and "E5 means..." do."""
    shapes = [re.sub(r"\d+", "0", one.partition(" ")[0]) for one in (first, second)]
    return shapes[0] == shapes[1] and "0" in shapes[0]


async def _search(
    library: Library, files: Sequence[File], question: Question, *, limit: int, follows: bool
) -> list[Hit]:
    texts = [question.text, *(f"{question.text} {one}" for one in (question.earlier if follows else ()))]
    found = [await library.search(one, files, question.language, limit=limit, usage=question.usage) for one in texts]
    best: dict[tuple[str, int], Hit] = {}
    for hit in _in_turn(found):
        if (key := (hit.file.id, hit.place)) not in best or hit.score > best[key].score:
            best[key] = hit
    return [*best.values()][:limit]


def _in_turn(lists: Iterable[Sequence[Hit]]) -> Iterator[Hit]:
    return (hit for group in zip_longest(*lists) for hit in group if hit)


def _within(hits: Iterable[Hit], most_chars: int) -> list[Hit]:
    chosen: dict[tuple[str, int], Hit] = {}
    for hit in hits:
        if (key := (hit.file.id, hit.place)) not in chosen and len(hit.text) <= most_chars:
            chosen[key], most_chars = hit, most_chars - len(hit.text)
    return [*chosen.values()]
