"""Cuts text into passages, at the largest breaks that make them short enough."""

import re
from collections.abc import Iterator

PASSAGE_CHARS = 800
LONGEST_HEADING_CHARS = 100
# Each cuts after the break, so that the pieces still add up to the text.
_BREAKS = tuple(map(re.compile, (r"(?<=\n\n)", r"(?<=[.!?:。]\n)", r"(?<=\n)", r"(?<=[.!?] )|(?<=。)", r"(?<= )")))
_HEADING = re.compile(r"#{1,6} +(\S.*)")


def passages(text: str) -> Iterator[tuple[str, float]]:
    """Give each with the share of the text that is done. One that goes on under a heading repeats the heading."""
    text = re.sub(r"\n{3,}", "\n\n", re.sub(r"[^\S\n]+", " ", text.replace("\0", "")).replace(" \n", "\n"))
    heading, passage, done, has_body = "", "", 0, False
    for piece in _pieces(text, 0):
        title = _HEADING.match(piece)
        if has_body and (title or len(passage) + len(piece) > PASSAGE_CHARS):
            yield passage.strip(), done / len(text)
            passage, has_body = "" if title else heading, False
        if title:
            heading = f"{title[0][:LONGEST_HEADING_CHARS]}\n"
        passage, done = passage + piece, done + len(piece)
        has_body |= bool(piece[title.end() if title else 0 :].strip()) or len(passage) > PASSAGE_CHARS
    if passage.strip() and (has_body or passage != heading or done == len(heading)):
        yield passage.strip(), 1


def _pieces(text: str, level: int) -> Iterator[str]:
    if level == len(_BREAKS):
        yield from (text[at : at + PASSAGE_CHARS] for at in range(0, len(text), PASSAGE_CHARS))
        return
    for piece in _BREAKS[level].split(text):
        yield from [piece] if len(piece) <= PASSAGE_CHARS else _pieces(piece, level + 1)
