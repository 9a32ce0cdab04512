"""Lays sentences out on a plane, along their first two principal components. It takes a while: use a thread."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agenthub.core.text import words

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DIGITS = 5
NO_SPREAD = 1e-9


@dataclass(frozen=True, slots=True)
class Projection:
    points: Sequence[tuple[float, float]] = ()
    explained_variance: tuple[float, float] = (0, 0)
    """The share of the sentences' differences that each axis shows."""


def by_vectors(vectors: "NDArray[np.float32]") -> Projection:
    precise = vectors.astype(float)
    return _projected(precise @ precise.T)


def by_words(texts: Sequence[str]) -> Projection:
    """Use TF-IDF vectors. Only their products are built, so memory does not grow with the number of words."""
    import numpy as np  # noqa: PLC0415 - A hub that draws no map and has no embeddings never pays for it.

    holders: dict[str, list[int]] = {}
    for row, text in enumerate(texts):
        for word in dict.fromkeys(words(text)):
            holders.setdefault(word, []).append(row)
    products = np.zeros((len(texts), len(texts)))
    for rows in holders.values():
        products[np.ix_(rows, rows)] += math.log(1 + len(texts) / len(rows)) ** 2
    lengths = np.sqrt(products.diagonal()).clip(NO_SPREAD)
    return _projected(products / np.outer(lengths, lengths))


def _projected(products: "NDArray[np.float64]") -> Projection:
    import numpy as np  # noqa: PLC0415

    if len(products) < 2:
        return Projection([(0, 0)] * len(products))
    means = products.mean(axis=0)
    values, vectors = np.linalg.eigh(products - means - means[:, None] + means.mean())
    values = np.where(values > NO_SPREAD, values, 0)
    spreads, axes = values[[-1, -2]], vectors[:, [-1, -2]]
    # An axis may come out either way round. Its farthest point fixes the direction.
    axes *= np.sign(axes[abs(axes).argmax(axis=0), [0, 1]])
    first, second = (spreads / (values.sum() or 1)).round(DIGITS).tolist()
    return Projection([(x, y) for x, y in (axes * np.sqrt(spreads)).round(DIGITS).tolist()], (first, second))
