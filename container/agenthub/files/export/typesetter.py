"""The process that makes one PDF, from a pickled sheet."""

import pickle
import re
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from fpdf import FPDF

from agenthub.files.child import confine
from agenthub.files.export.fonts import fonts_for, unpacked
from agenthub.files.export.sheet import Sheet
from agenthub.files.export.text import as_markdown

MARGIN_MM = 20
MM_PER_POINT_OF_LINE = 0.5
_INK, _FAINT, _ACCENT = (28, 33, 40), (89, 99, 110), (26, 102, 179)
# Marks, and the scripts whose letters join, stack or run from the right. Shaping is too slow to use on the rest.
_NEEDS_SHAPING = re.compile("[\u0300-\u036f\u0590-\u1cff\ua800-\uabff\ufb1d-\ufeff\U00010000-\U0001efff]")
_WORD = re.compile("[\u2e80-\u9fff] *|[^ \u2e80-\u9fff]+ *| +")
_INVISIBLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")


def _number(character: str) -> str:
    return f"[U+{ord(character):04X}]"


class _Document(FPDF):
    def __init__(self, sheet: Sheet, scratch: Path) -> None:
        super().__init__()
        self._sheet = sheet
        self._widths: dict[tuple[str, float], dict[str, float]] = {}
        texts = (text for line in sheet.lines for text in (line.text, *sheet.notes(line)))
        used = {one for text in (sheet.heading, sheet.facts, *texts) for one in unicodedata.normalize("NFC", text)}
        paths, missing = fonts_for({one for one in used if not one.isspace()}, scratch)
        self.missing = sorted(one for one in missing if not _INVISIBLE.match(one))
        self._stand_ins = {ord(one): "" for one in missing} | {ord(one): _number(one) for one in self.missing}
        self._stand_ins |= {ord(one): " " for one in used if one.isspace() and one != "\n"}
        for at, path in enumerate(paths):
            self.add_font(f"font{at}", fname=path)
        self.add_font("font0", "B", unpacked("figbo", scratch))
        self.set_fallback_fonts([f"font{at}" for at in range(1, len(paths))], exact_match=False)
        # Otherwise "{nb}" in a message would become the number of pages.
        self.alias_nb_pages("")
        self.set_margin(MARGIN_MM)
        self.set_title(sheet.heading)
        self.set_lang(sheet.language)

    def footer(self) -> None:
        self.set_y(-MARGIN_MM * 0.7)
        self._use(8, _FAINT)
        self.cell(0, text=self._sheet.labels["page"].format(number=self.page_no()), align="C")

    def paragraph(self, text: str, size: float, color: tuple[int, int, int], *, bold: bool = False) -> None:
        self._use(size, color, bold=bold)
        height = size * MM_PER_POINT_OF_LINE
        for line in unicodedata.normalize("NFC", text.replace("\r\n", "\n")).translate(self._stand_ins).split("\n"):
            is_shaped = bool(_NEEDS_SHAPING.search(line))
            self.set_text_shaping(is_shaped)
            strong = (way for one in line if (way := unicodedata.bidirectional(one)) in ("L", "R", "AL"))
            align = "L" if next(strong, "L") == "L" else "R"
            if is_shaped:
                self.multi_cell(0, height, line, align=align, new_x="LMARGIN", new_y="NEXT")
            for row in () if is_shaped else self._rows(line):
                self.cell(0, height, row, new_x="LMARGIN", new_y="NEXT")

    def _use(self, size: float, color: tuple[int, int, int], *, bold: bool = False) -> None:
        self.set_font("font0", "B" if bold else "", size)
        # With two colours, fpdf2 loses a change of font after the first line, and draws the wrong letters.
        self.set_text_color(color)
        self.set_fill_color(color)

    def _rows(self, line: str) -> Iterator[str]:
        """fpdf2 measures a whole row again for each letter, which is several times slower than this."""
        widths = self._widths.setdefault((self.font_style, self.font_size_pt), {})
        widths |= {one: self.get_string_width(one) for one in set(line).difference(widths)}
        room, row, width = self.epw - 2 * self.c_margin, "", 0.0
        for word in _WORD.findall(line):
            for piece in [word] if sum(map(widths.__getitem__, word)) <= room else word:
                if width + (more := sum(map(widths.__getitem__, piece))) > room:
                    yield row
                    row, width = "", 0
                row, width = row + piece, width + more
        yield row


def typeset(sheet: Sheet, scratch: Path) -> bytes:
    document, labels = _Document(sheet, scratch), sheet.labels
    document.add_page()
    document.paragraph(sheet.heading, 18, _INK, bold=True)
    document.paragraph(sheet.facts, 9, _FAINT)
    if document.missing:
        document.paragraph(labels["missing"].format(example=_number(document.missing[0])), 9, _ACCENT)
        document.embed_file(bytes=as_markdown(sheet).encode(errors="replace"), basename="conversation.md")
    for line in sheet.lines:
        document.ln(4)
        if document.will_page_break(12):
            document.add_page()
        color = _FAINT if line.role == "user" else _ACCENT
        document.paragraph(f"{labels[line.role]} · {line.time}", 9, color, bold=True)
        document.paragraph(line.text, 11, _INK)
        for note in sheet.notes(line):
            document.paragraph(note, 9, _FAINT)
    if not sheet.lines:
        document.paragraph(labels["empty"], 11, _INK)
    return bytes(document.output())


if __name__ == "__main__":
    confine(is_awaited=True)
    with tempfile.TemporaryDirectory() as folder:
        sys.stdout.buffer.write(typeset(pickle.load(sys.stdin.buffer), Path(folder)))
