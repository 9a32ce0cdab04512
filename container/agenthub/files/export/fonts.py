"""Finds fonts for the characters of a text: those that come with the hub, and then the system's."""

from collections.abc import Iterator
from pathlib import Path

import noto_cjk_sans_jp_regular as cjk  # type: ignore[import-untyped]
import pymupdf_fonts  # type: ignore[import-untyped]
from fontTools.fontBuilder import FontBuilder  # type: ignore[import-untyped]
from fontTools.pens.cu2quPen import Cu2QuPen  # type: ignore[import-untyped]
from fontTools.pens.ttGlyphPen import TTGlyphPen  # type: ignore[import-untyped]
from fontTools.ttLib import TTFont, TTLibError  # type: ignore[import-untyped]

SYSTEM_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts")
_CJK = Path(str(cjk.FONT_PATH))
_MAY_NOT_BE_EMBEDDED = 0x302


def unpacked(code: str, scratch: Path) -> Path:
    (path := scratch / f"{code}.ttf").write_bytes(pymupdf_fonts.myfont(code))
    return path


def fonts_for(characters: set[str], scratch: Path) -> tuple[list[Path], set[str]]:
    """Give the fonts that are needed, the main one first, and the characters that none of them has."""
    chosen, missing = list[Path](), set(characters)
    for path in _candidates(scratch):
        if (drawn := _drawn_by(path, missing)) or not chosen:
            chosen.append(_excerpt(path, drawn, scratch) if path == _CJK else path)
            missing -= drawn
        if not missing:
            break
    return chosen, missing


def _candidates(scratch: Path) -> Iterator[Path]:
    # FiraGO has Latin, Greek, Cyrillic, Arabic, Hebrew, Georgian, Devanagari and Thai.
    yield from (unpacked(code, scratch) for code in ("figo", "notos"))
    yield _CJK
    yield from (unpacked(code, scratch) for code in ("symbol1", "symbol2", "math"))
    found = (path for folder in SYSTEM_FOLDERS for path in Path(folder).expanduser().rglob("*.[ot]tf"))
    yield from sorted(found, key=lambda path: ("Regular" not in path.name, "Sans" not in path.name, len(path.name)))


def _drawn_by(path: Path, characters: set[str]) -> set[str]:
    try:
        with TTFont(path, lazy=True) as font:
            if not ("glyf" in font or "CFF " in font) or font["OS/2"].fsType & _MAY_NOT_BE_EMBEDDED:
                return set()
            mapped = font.getBestCmap() or {}
    except (TTLibError, OSError, KeyError):
        return set()
    return {one for one in characters if ord(one) in mapped}


def _excerpt(path: Path, characters: set[str], scratch: Path) -> Path:
    """Redraw these characters as a small TrueType font. Embedded as it is, some programs cannot copy its text."""
    with TTFont(path, lazy=True) as font:
        mapped, shapes, heights = font.getBestCmap(), font.getGlyphSet(), font["hhea"]
        sources = {".notdef": ".notdef"} | {f"u{ord(one):X}": mapped[ord(one)] for one in sorted(characters)}
        pens = {name: TTGlyphPen(None) for name in sources}
        for name, source in sources.items():
            shapes[source].draw(Cu2QuPen(pens[name], max_err=1, reverse_direction=True))
        builder = FontBuilder(font["head"].unitsPerEm)
        builder.setupGlyphOrder([*sources])
        builder.setupCharacterMap({ord(one): f"u{ord(one):X}" for one in characters})
        builder.setupGlyf({name: pen.glyph() for name, pen in pens.items()})
        builder.setupHorizontalMetrics({name: font["hmtx"][source] for name, source in sources.items()})
        builder.setupHorizontalHeader(ascent=heights.ascent, descent=heights.descent)
    builder.setupNameTable({"familyName": "CJK excerpt", "styleName": "Regular"})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    builder.save(excerpt := scratch / "excerpt.ttf")
    return excerpt
