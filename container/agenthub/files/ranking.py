"""Finds the passages that fit a question: by its words, and by its vector if there is one. This blocks."""

import json
import math
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agenthub.core.text import words
from agenthub.files.index import PLACE_BITS, Reading
from agenthub.files.terms import codes, forms
from agenthub.language.catalogue import Language

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_TERMS = 24
MOST_MATCHES = 3000
"""Ranking a match takes microseconds, so a word that is in more passages than this cannot lead the search."""
CANDIDATES = 60
CODE_WEIGHT = 2
FULL_COSINE = 0.6
"""A question and the passage that answers it are seldom closer than this."""
NEAREST_BY_SIGNS = 400
BYTE_SCALE = 127
_IN_SCOPE = f"passages MATCH ? AND rowid BETWEEN ? AND ? AND rowid >> {PLACE_BITS} IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Wording:
    """A question's terms, with the weight that each has before its rarity counts."""

    weights: Mapping[str, float]
    possible: frozenset[str] = frozenset()
    """These count only where they are found: "a 4" may be the code A4, and "at 4" is none."""


def wording_of(question: str, language: Language) -> Wording:
    vocabulary, said = language.vocabulary, words(question)
    common = vocabulary.common if language.has_grammar else frozenset()
    digits = [twin if (twin := vocabulary.numbers.twin(word)) and twin.isdigit() else word for word in said]
    weights, possible, coded = dict[str, float](), set[str](), set[int]()
    for at in range(len(said) - 1):
        for code in codes(digits[at : at + 2]):
            weights[code] = CODE_WEIGHT
            if said[at] in common:
                possible.add(code)
            else:
                coded |= {at, at + 1}
    telling = [word for at, word in enumerate(said) if word not in common and at not in coded]
    for word in telling or ([] if weights else said):
        weights |= dict.fromkeys(forms(word), 1)
    return Wording(dict([*weights.items()][:MOST_TERMS]), frozenset(possible))


def rank(
    db: sqlite3.Connection,
    scope: Sequence[Reading],
    wording: Wording,
    meaning: "tuple[str, NDArray[np.float32]] | None",
) -> list[tuple[int, float]]:
    """Give row ids and scores from 0 to 1, the best first.

    By words, the score is the share of the question that a passage holds, with rare words counting for more. With a
    vector, it is the mean of that and the closeness in meaning.
    """
    numbers = [one.number for one in scope]
    within = (min(numbers) << PLACE_BITS, (max(numbers) + 1) << PLACE_BITS, json.dumps(numbers))
    counting = f"SELECT count(*) FROM (SELECT 1 FROM passages WHERE {_IN_SCOPE} LIMIT {MOST_MATCHES + 1})"
    counts = {term: db.execute(counting, (f'"{term}"', *within)).fetchone()[0] for term in wording.weights}
    size = sum(one.passages for one in scope)
    weights = {
        term: weight * (1 + (math.log(size / counts[term]) / 2 if counts[term] else math.log(size) / 4))
        for term, weight in wording.weights.items()
        if counts[term] or term not in wording.possible
    }
    ranks = _by_words(db, counts, within)
    cosines = _by_meaning(db, scope, *meaning, also=[*ranks]) if meaning else {}
    scores, best = {}, max(ranks.values(), default=1)
    for row in ranks.keys() | cosines.keys():
        for (terms,) in db.execute("SELECT terms FROM passages WHERE rowid = ?", (row,)):
            held = sum(weight for term, weight in weights.items() if f" {term} " in f" {terms} ")
            # Among passages that hold as much, BM25 prefers the one that is most about it.
            share = held / (sum(weights.values()) or 1) * (0.85 + 0.15 * ranks.get(row, 0) / best)
            scores[row] = (share + min(max(cosines[row] / FULL_COSINE, 0), 1)) / 2 if row in cosines else share
    return sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))


def _by_words(db: sqlite3.Connection, counts: Mapping[str, int], within: tuple[int, int, str]) -> dict[int, float]:
    present = sorted((term for term in counts if counts[term]), key=counts.__getitem__)
    quoted, total = [f'"{term}"' for term in present], 0
    leading = [f'"{term}"' for term in present if (total := total + counts[term]) <= MOST_MATCHES] or quoted[:1]
    matches = [" OR ".join(leading), *([" AND ".join(quoted)] if leading != quoted else [])] if present else []
    query = (
        f"SELECT * FROM (SELECT rowid, -bm25(passages) AS score FROM passages WHERE {_IN_SCOPE} LIMIT {MOST_MATCHES})"
        f" ORDER BY score DESC LIMIT {CANDIDATES}"
    )
    return {row: score for match in matches for row, score in db.execute(query, (match, *within))}


def packed(vectors: "NDArray[np.float32]") -> tuple[bytes, list[bytes]]:
    """Give a bit for each number's sign, and a byte for each number, which moves a cosine by about 0.002."""
    import numpy as np  # noqa: PLC0415 - Not loaded while embeddings are off.

    rounded = (vectors * BYTE_SCALE).round().astype(np.int8)
    return np.packbits(vectors > 0, axis=1).tobytes(), [one.tobytes() for one in rounded]


def _by_meaning(
    db: sqlite3.Connection, scope: Sequence[Reading], model: str, vector: "NDArray[np.float32]", also: Sequence[int]
) -> dict[int, float]:
    """The signs choose a few hundred, and only those are compared in full. Nothing is kept in memory."""
    import numpy as np  # noqa: PLC0415 - Not loaded while embeddings are off.

    query = (
        "SELECT first, count, bits FROM signs WHERE first BETWEEN ? AND ? AND model = ? AND length(bits) = count * ?"
    )
    own = np.packbits(vector > 0)
    blocks = [row for one in scope for row in db.execute(query, (one.first, one.first + one.passages, model, len(own)))]
    if not blocks:
        return {}
    firsts, counts, signs = zip(*blocks, strict=True)
    rows = np.repeat(np.array(firsts) - np.cumsum(counts) + counts, counts) + np.arange(sum(counts))
    unlike = np.bitwise_count(np.frombuffer(b"".join(signs), np.uint8).reshape(len(rows), -1) ^ own)
    nearest = np.argsort(unlike.sum(axis=1, dtype=np.uint16), kind="stable")[:NEAREST_BY_SIGNS]
    chosen = json.dumps([*rows[nearest].tolist(), *rows[np.isin(rows, also)].tolist()])
    found = db.execute("SELECT * FROM vectors WHERE passage IN (SELECT value FROM json_each(?))", (chosen,)).fetchall()
    matrix = np.frombuffer(b"".join(whole for _, whole in found), np.int8).reshape(len(found), -1)
    # Unlike `@`, this starts no threads.
    cosines = (np.einsum("ij,j->i", matrix, vector) / BYTE_SCALE).tolist()
    ranked = sorted(zip(cosines, (row for row, _ in found), strict=True), reverse=True)
    return {row: cosine for at, (cosine, row) in enumerate(ranked) if at < CANDIDATES or row in also}
