"""Markdown and HTML. In both, what people and models wrote is never markup."""

import base64
import hashlib
import re
from collections.abc import Iterator
from html import escape

from agenthub.files.export.sheet import Sheet

_STYLE = """
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; color: #1c2128; }
h1 { margin-bottom: .25rem; font-size: 1.6rem; }
h1, p { overflow-wrap: anywhere; }
h2 { margin: 0; font-size: .9rem; break-after: avoid; }
p { margin: .25rem 0; white-space: pre-wrap; }
section { margin: 1rem 0; padding: .1rem .9rem; border-left: 3px solid #1a66b3; }
.user { border-color: #aab2bd; }
.note, h2 span { color: #59636e; font-size: .85rem; font-weight: normal; }
@media print { body { margin: 0; max-width: none; } }
"""
_PRINT = 'addEventListener("load", () => print())'
_INLINE = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\s)#(?=#*\s*$)")
_LINE_START = re.compile(r"^(\s*\d{0,9})([#>=+-]|(?<=\d)[.)](?=\s|$))")


def as_markdown(sheet: Sheet) -> str:
    return "\n\n".join(_blocks(sheet)) + "\n"


def _blocks(sheet: Sheet) -> Iterator[str]:
    yield f"# {_literal(sheet.heading)}"
    yield _literal(sheet.facts)
    for line in sheet.lines:
        yield f"## {sheet.labels[line.role]} · {line.time}"
        yield from filter(None, [_literal(line.text)])
        yield from (f"> {_literal(' '.join(note.split()))}" for note in sheet.notes(line))
    yield from [] if sheet.lines else [sheet.labels["empty"]]


def _literal(text: str) -> str:
    def escaped(line: str) -> str:
        line = re.sub(r"&(?=#?\w+;)", "&amp;", _INLINE.sub(r"\\\g<0>", line)).replace("<", "&lt;")
        line = _LINE_START.sub(r"\1\\\2", line)
        # An indented line would be code, in which the escapes show.
        return re.sub(r"^[ \t]+", lambda spaces: "\xa0" * len(spaces[0].expandtabs(4)), line)

    # Two spaces keep a single line break.
    return re.sub(r"(?<=\S)\n(?=[^\n])", "  \n", "\n".join(escaped(one.rstrip()) for one in text.splitlines()))


def html_policy(*, prints: bool) -> str:
    """Allow no network, and only the page's own style and script."""

    def digest(source: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"

    script = f"; script-src {digest(_PRINT)}" if prints else ""
    return f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {digest(_STYLE)}{script}"


def as_html(sheet: Sheet, *, prints: bool) -> str:
    sections = (
        f'<section class="{line.role}"><h2>{sheet.labels[line.role]} <span>{line.time}</span></h2>'
        f'<p dir="auto">{escape(line.text)}</p>'
        + "".join(f'<p class="note">{escape(note)}</p>' for note in sheet.notes(line))
        + "</section>\n"
        for line in sheet.lines
    )
    body = "".join(sections) or f"<p>{sheet.labels['empty']}</p>"
    return (
        f'<!doctype html>\n<html lang="{sheet.language}"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{html_policy(prints=prints)}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(sheet.heading)}</title><style>{_STYLE}</style></head>\n"
        f'<body><main><h1 dir="auto">{escape(sheet.heading)}</h1><p class="note">{escape(sheet.facts)}</p>\n'
        f"{body}</main>"
        f"{f'<script>{_PRINT}</script>' if prints else ''}</body></html>\n"
    )
