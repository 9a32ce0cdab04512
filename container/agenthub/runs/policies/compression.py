"""Shortens earlier turns and long results to the sentences that bear on the request. No model is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal
from weakref import WeakSet

from agenthub.config.policies import ContextCompression
from agenthub.core.principal import owner_of
from agenthub.core.text import words
from agenthub.llm.messages import Message, Tool

GAP = " [...] "
SHORTEST_EXCERPT_CHARS = 80
RECALL = Tool(
    "read_omitted",
    "Read the whole of a text that was shortened.",
    {"type": "object", "properties": {"key": {"type": "string"}}, "required": ["key"]},
)
GONE = "That text is not available. Answer from what you have."
_STEM = 5
_PIECE = re.compile(
    r"\S.{0,78}?(?:[.!?](?=\s)|$)|\S.{0,79}(?=\s)|\S{1,80}",
    re.MULTILINE,
)
"""A sentence or a line, cut to the length of the shortest excerpt."""


@dataclass(frozen=True, slots=True)
class Target:
    key: str
    kind: Literal["history", "result"]
    original: str
    retained: str
    """Empty if it was dropped."""


@dataclass(frozen=True, slots=True)
class Compressed:
    history: list[Message]
    exchange: list[Message]
    targets: list[Target]

    @property
    def shortened(self) -> list[Target]:
        return [one for one in self.targets if one.retained != one.original]


def compress(
    history: Sequence[Message], exchange: Sequence[Message], request: str, policy: ContextCompression
) -> Compressed:
    """`history` is pairs of a question and its answer. The latest get the room. What was recalled stays whole."""
    stems, targets = {word[:_STEM] for word in words(request)}, list[Target]()

    def fitted(message: Message, kind: Literal["history", "result"], at: int, most_chars: int) -> Message:
        key, text = f"{kind}-{at + 1}", message.content
        note = f' (Shortened. {RECALL.name} has all of it, under the key "{key}".)' if policy.recovery else ""
        if len(text) > most_chars + len(note):
            text = _excerpt(text, stems, most_chars) + note
        targets.append(Target(key, kind, message.content, text))
        return replace(message, content=text)

    kept, left = list[Message](), policy.history_chars
    for at in reversed(range(0, len(history), 2)):
        asked, answered = history[at : at + 2]
        if left < min(len(asked.content) + len(answered.content), 2 * SHORTEST_EXCERPT_CHARS):
            targets += [Target(f"history-{at + n + 1}", "history", history[at + n].content, "") for n in (0, 1)]
            left = 0
            continue
        asked = fitted(asked, "history", at, max(left // 2, left - len(answered.content)))
        answered = fitted(answered, "history", at + 1, max(left // 2, left - len(asked.content)))
        kept, left = [asked, answered, *kept], left - len(asked.content) - len(answered.content)
    recalls = {call.id for one in exchange for call in one.tool_calls if call.name == RECALL.name}
    results = [
        fitted(one, "result", at, policy.result_chars)
        if one.role == "tool" and one.tool_call_id not in recalls
        else one
        for at, one in enumerate(exchange)
    ]
    return Compressed(kept, results, targets)


def _excerpt(text: str, stems: set[str], most_chars: int) -> str:
    """A word counts for less the more pieces have it. Of equal pieces, the earlier is kept."""
    pieces = _PIECE.findall(text)
    shared = [stems.intersection(word[:_STEM] for word in words(piece)) for piece in pieces]
    holders = {stem: sum(stem in one for one in shared) for stem in set[str]().union(*shared)}
    chosen, left = [], most_chars + len(GAP)
    for at in sorted(range(len(pieces)), key=lambda at: -sum(1 / holders[stem] for stem in shared[at])):
        if (size := len(pieces[at]) + len(GAP)) <= left:
            chosen.append(at)
            left -= size
    return "".join((" " if at - 1 in chosen else GAP) * bool(n) + pieces[at] for n, at in enumerate(sorted(chosen)))


@dataclass
class Tally:
    """Since the hub started."""

    requests: int = 0
    compressed_requests: int = 0
    chars_before: int = 0
    chars_after: int = 0
    recoveries: int = 0
    failed_recoveries: int = 0
    invalidated_scopes: int = 0


@dataclass(eq=False)
class Recovery:
    """What was shortened in one running turn. Only that turn's model can ask for it."""

    owner: str
    conversation_id: str
    tally: Tally
    originals: dict[str, str] = field(default_factory=dict)
    is_open: bool = True

    def note(self, compressed: Compressed, *, recoverable: bool) -> None:
        tally = self.tally
        tally.requests += 1
        tally.compressed_requests += bool(compressed.shortened)
        tally.chars_before += sum(len(one.original) for one in compressed.targets)
        tally.chars_after += sum(len(one.retained) for one in compressed.targets)
        if recoverable and self.is_open:
            self.originals = {one.key: one.original for one in compressed.shortened if one.retained}

    def recall(self, key: str) -> str:
        text = self.originals.get(key)
        self.tally.recoveries += text is not None
        self.tally.failed_recoveries += text is None
        return text or GONE

    def close(self) -> None:
        self.originals, self.is_open = {}, False


class Recoveries:
    def __init__(self) -> None:
        self.tally = Tally()
        self._all = WeakSet[Recovery]()

    @property
    def live(self) -> list[Recovery]:
        return [one for one in self._all if one.originals]

    def open(self, owner: str, conversation_id: str) -> Recovery:
        self._all.add(recovery := Recovery(owner, conversation_id, self.tally))
        return recovery

    def invalidate(self, conversation_id: str, user_id: str | None) -> int:
        """Give the number of texts that can no longer be recalled."""
        owner = owner_of(user_id) if user_id else None
        found = [one for one in self.live if one.conversation_id == conversation_id and owner in (None, one.owner)]
        count = sum(len(one.originals) for one in found)
        for one in found:
            one.close()
        self.tally.invalidated_scopes += len(found)
        return count
