"""A file's text, in parts. This blocks, and runs in a process of its own."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from itertools import chain, islice
from pathlib import Path

from charset_normalizer import from_bytes

from agenthub.files.kinds import Kind
from agenthub.files.problems import Problem, UnreadableError

SAMPLE_CHARS = 8192
SAMPLE_ROWS = 20
_BLOCKS = {"p", "div", "section", "article", "ul", "ol", "dl", "table", "pre", "blockquote", "title"}
_LINES = {"br", "li", "tr", "dt"}
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_HIDDEN = {"script", "style", "template"}


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    page: int | None = None
    span: tuple[float, float] = (0, 1)
    """Where it starts and ends, as shares of the file."""


def parts_of(path: Path, kind: Kind, code_page: str) -> Iterator[Part]:
    if kind is Kind.PDF:
        yield from _pages(path)
        return
    match = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", code_page], threshold=100).best()
    if match is None or "\0" in (text := str(match)):
        raise UnreadableError(Problem.NOT_TEXT)
    text = re.sub(r"\r\n?", "\n", text)
    yield Part({Kind.TABLE: _rows, Kind.JSON: _values, Kind.HTML: _visible}.get(kind, str)(text))


def _pages(path: Path) -> Iterator[Part]:
    import pypdf  # noqa: PLC0415 - Takes longer to load than most other files take to read.

    with path.open("rb") as file:
        reader = pypdf.PdfReader(file)
        # Many manuals are locked against editing only, and open with no password.
        if reader.is_encrypted and not reader.decrypt(""):
            raise UnreadableError(Problem.ENCRYPTED)
        count, has_text = len(reader.pages), False
        for at, page in enumerate(reader.pages):
            text = re.sub(r"(?<=[^\W\d_])-\n(?=[a-zß-ÿ])", "", page.extract_text())
            has_text |= bool(text.strip())
            yield Part(text, at + 1, (at / count, (at + 1) / count))
    if not has_text:
        raise UnreadableError(Problem.IMAGE_ONLY)


def _rows(text: str) -> str:
    """Put the column's name before each value, so that a row can be understood in any passage."""
    if stated := re.match(r"sep=(.)\n", text):
        text = text[stated.end() :]
    csv.field_size_limit(len(text) + 1)
    delimiter = stated[1] if stated else max("\t;,", key=lambda one: _even_rows(text[:SAMPLE_CHARS], one))
    rows = _cells(text, delimiter)
    head = list(islice(rows, SAMPLE_ROWS))
    # A title fills few cells. The corner of a table is often empty.
    filled = [1 + sum(map(bool, row[1:])) for row in head]
    # In a list of single values, a few may hold a comma.
    if sum(len(row) > 1 for row in head) <= len(head) / 3:
        return text
    first = next(at for at, count in enumerate(filled) if count > max(filled) / 2)
    titles, names = [" ".join(filter(None, row)) for row in head[:first]], head[first]
    labelled = (
        " | ".join(
            f"{names[at]}: {cell}" if at < len(names) and names[at] else cell for at, cell in enumerate(row) if cell
        )
        for row in chain(head[first + 1 :], rows)
    )
    return "\n".join((*titles, " | ".join(names), *labelled))


def _cells(text: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter)
    return ([" ".join(cell.split()) for cell in row] for row in reader if any(row))


def _even_rows(sample: str, delimiter: str) -> int:
    """Count the first rows that a delimiter cuts into the same number of cells."""
    widths = Counter(len(row) for row in islice(_cells(sample, delimiter), SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)


def _values(text: str) -> str:
    """Undo escapes, and give each item a line. What is not valid JSON is still text."""
    try:
        value = json.loads(text, parse_float=str)
    except (ValueError, RecursionError):
        return text
    return "\n".join(_lines(value, ""))


def _lines(value: object, path: str) -> Iterator[str]:
    items = value.items() if isinstance(value, dict) else enumerate(value, 1) if isinstance(value, list) else None
    if items is None:
        yield str(value)
        return
    plain, nested = [], []
    for key, item in items:
        if isinstance(item, dict | list) and item:
            nested.append((item, f"{path}.{key}" if path else str(key)))
        else:
            written = item if isinstance(item, str) else json.dumps(item)
            plain.append(f"{key}: {written}" if isinstance(value, dict) else written)
    if plain:
        yield (f"{path}: " if path else "") + " | ".join(plain)
    for item, where in nested:
        yield from _lines(item, where)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden += tag in _HIDDEN
        if tag in _HEADINGS:
            self.pieces.append("\n\n# ")
        else:
            self.pieces.append("\n\n" if tag in _BLOCKS else "\n" if tag in _LINES else "")
            self.pieces.append(" | " if tag in ("td", "th", "dd") else "")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = max(self._hidden - (tag in _HIDDEN), 0)
        self.pieces.append("\n\n" if tag in _BLOCKS or tag in _HEADINGS else "")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(re.sub(r"\s+", " ", data))


def _visible(text: str) -> str:
    page = _Page()
    page.feed(text)
    page.close()
    return "\n".join(line.strip().removeprefix("| ") for line in "".join(page.pieces).split("\n"))
