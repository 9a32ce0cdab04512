"""A written answer keeps its Markdown, however its stream is cut."""

import pytest

from agenthub.wording.passages import Passages

CODE = 'Use this:\n\n```html\n<think>a. b</think>\n\n{"name": "x"}\n```\n\nOr `<tool_call>`. Größe: 1.5 m.'


@pytest.mark.parametrize(
    ("written", "shown", "calls"),
    [
        (CODE, CODE, []),
        ("- a\r\n  - b\r\n\r\n1. c\n", "- a\r\n  - b\r\n\r\n1. c", []),
        ("<think>One.\nTwo.</think>\n\n**Yes**\ud800.", "**Yes**.", []),
        ("<think>It never ends.\n", "", []),
        ('Wait.\n<tool_call>{"name": "clock_read", "arguments": {}}</tool_call>', "Wait.", ["clock_read"]),
        ('{"name": "clock_read", "arguments": {}}', "", ["clock_read"]),
    ],
)
def test_only_thoughts_and_calls_are_taken_out(written, shown, calls):
    for size in (1, 3, len(written)):
        reader = Passages()
        pieces = [piece for at in range(0, len(written), size) for piece in reader.feed(written[at : at + size])]
        assert "".join(pieces + reader.end()).strip() == shown
        assert [one.name for one in reader.written_calls] == calls
