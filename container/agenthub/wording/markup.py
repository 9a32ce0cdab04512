"""Takes out of a model's stream what is not prose: tags, reasoning, code and tool calls written as text."""

import json
import re
from collections import deque
from collections.abc import Generator, Iterator
from itertools import islice
from typing import TypeAlias, TypeVar

from agenthub.llm.messages import ToolCall

T = TypeVar("T")
Reading: TypeAlias = Generator[None, None, T]
"""Yields while it waits for text. It never sees where a chunk ends, so no chunking can change its result."""

RETRACT = "\0"
"""In the prose, takes back the unfinished sentence before it: the lead-in to a call, or the end of a thought."""
LOOKAHEAD_CHARS = 100

_THOUGHT = r"(?:\w+:)?(?:think|thinking|thought|thoughts|reasoning|reflection|analysis|scratchpad)"
_CALL = r"(?:\w+:)?(?:tool|tool_?calls?|tool_use|tool_code|function|function_?calls?|invoke)"
_BLOCKS = [
    (re.compile(opener), closer, is_call)
    for opener, closer, is_call in (
        (rf"<({_THOUGHT}|script|style|tool_response|tool_result)(?:\s.*)?(?<!/)>", r"</\1>", False),
        (rf"<({_CALL})(?:[\s=].*)?(?<!/)>", r"</\1>", True),
        (rf"<{_CALL}[\s=].*/>", "", True),
        (r"<\|(?:python_tag|(?:tool|function)[_▁]?call.*?)\|?>|\[tool_(?:calls?|request)]", None, True),
        (r"\[think]", "[/think]", False),
        (r"<\|begin_of_thought\|>", "<|end_of_thought|>", False),
        (r"<\|channel>", "<channel|>", False),
        (r"<\|start_header_id\|>", "<|end_header_id|>", False),
        (r"<\|im_start\|>|<start_of_turn>", "\n", False),
        (r"<\|start\|>", "assistant", False),
    )
]
"""What opens a hidden block, what closes it (None for nothing but the end), and whether it is a call."""
_THOUGHT_END = re.compile(rf"</{_THOUGHT}>")
THOUGHT_START = re.compile(rf"\s*<({_THOUGHT})>")
NOT_PROSE = re.compile(
    rf"""(?i)</?(?:{_THOUGHT}|{_CALL}|tool_res\w+)[\s=>]|<[|｜]|\[(?:tool_\w+|think)]|^\s*\[?\{{\s*["'](?:name|tool|function)"""
)
"""What has no place in a written answer either."""
_LINE_TAG = re.compile(r"</?(?:br|p|div|li|ul|ol|tr|table|h\d|hr|blockquote)\b")
_TAG = re.compile(r"<(?:[|｜!]|/?[a-zA-Z][\w:▁-]*(?:[|/=:@]|\s*/?>|\s[\w\s-]*[=>]))")
_CUT_TAG = re.compile(r"</?[a-zA-Z_]*")
_MARKER = re.compile(r"\[/?(?:tool_\w+|think|inst)]", re.IGNORECASE)
_DATA = re.compile(r"""\{\s*(?:["'}]|\w+\s*:)|\[\s*(?:\{|"\w+"\s*,)""")
_ARGUMENTS = re.compile(r"""\(\s*(?:\w+\s*=|\{|[\w.]*_[\w.]*\()""")
_CALL_IN_CODE = re.compile(r"""\{\s*["']|\w\(\s*\w+\s*=|_[a-z]+\(|<(?:tool|function)""")

_IN_TAG = re.compile(r"[\w /:▁-]")
_IN_DATA = re.compile(r'[\w\s"]')
_IN_ARGUMENTS = re.compile(r"[\w\s.]")
_IN_NAME = re.compile(r"[A-Za-z0-9_.]")
_BEFORE_DATA = re.compile(r"[:\s]")


def without_thoughts(text: str) -> str:
    """Take a model's opening reasoning off a whole answer that is not for speaking, and so may hold any markup."""
    return re.sub(rf"\A\s*<({_THOUGHT})>.*?</\1>", "", text, flags=re.DOTALL)


class Prose:
    def __init__(self) -> None:
        self.wrote_a_call = False
        self.written_calls: list[ToolCall] = []
        self._unread: deque[str] = deque()
        self._ended = False
        self._prose: list[str] = []
        self._reader = self._read()

    def feed(self, chunk: str, *, last: bool = False) -> str:
        """Give the prose that is now certain."""
        self._unread.extend(chunk.replace(RETRACT, ""))
        self._ended = last
        next(self._reader, None)
        prose, self._prose = "".join(self._prose), []
        return prose

    def _read(self) -> Reading[None]:
        while char := (yield from self._peek(0)):
            if char == "<":
                yield from self._tag()
            elif char in "{[":
                yield from self._bracket()
            elif _IN_NAME.match(char):
                yield from self._name()
            elif char in "`~" and (yield from self._comes(char * 3)):
                yield from self._fence(char)
            elif char == "]" and (yield from self._comes("](")):
                self._take(1)
                yield from self._balanced(stop="\n")
            else:
                self._prose.append(self._take(1))

    def _tag(self) -> Reading[None]:
        first = yield from self._peek(1)
        ahead = "" if first.isspace() or first.isdigit() else (yield from self._ahead(_IN_TAG))
        if ahead.startswith("<!") and (yield from self._comes("<!--")):
            yield from self._until("-->")
        elif _TAG.match(ahead):
            inside = yield from self._until(">")
            yield from self._block(" ".join(inside.lower().replace("｜", "|").split()) + ">")
        elif _CUT_TAG.fullmatch(ahead):
            self._take(len(ahead))
        else:
            self._prose.append(self._take(1))

    def _block(self, tag: str) -> Reading[None]:
        for opener, closer, is_call in _BLOCKS:
            if found := opener.fullmatch(tag):
                hidden = yield from self._until(closer and found.expand(closer))
                return self._call(hidden) if is_call else self._prose.append(" ")
        if tag == "<|channel|>":
            header = yield from self._until("<|message|>")
            hidden = "" if header.strip() == "final" else (yield from self._until("<|end|>"))
            return self._call(hidden) if "to=" in header else None
        if _THOUGHT_END.fullmatch(tag):
            return self._prose.append(RETRACT)
        gap = "\n" if _LINE_TAG.match(tag) else " | " if tag in ("</td>", "</th>") else " " if "|" in tag else ""
        return self._prose.append(gap)

    def _bracket(self) -> Reading[None]:
        ahead = yield from self._ahead(_IN_DATA)
        if ahead.startswith("[/"):
            ahead = yield from self._ahead(_IN_TAG)
        if _DATA.match(ahead):
            self._call((yield from self._balanced()))
        elif _MARKER.fullmatch(ahead):
            yield from self._block(self._take(len(ahead)).lower())
        else:
            self._prose.append(self._take(1))

    def _name(self) -> Reading[None]:
        """Pass a word on, unless arguments follow it. Those of "light(s)" are none."""
        name = yield from self._ahead(_IN_NAME)
        name = self._take(len(name) - (not _IN_NAME.match(name[-1])))
        is_code, following = "_" in name.strip("_") and name[-1].isalnum(), (yield from self._peek(0))
        if following == "(" and (is_code or _ARGUMENTS.match((yield from self._ahead(_IN_ARGUMENTS)))):
            yield from self._balanced()
            self._call("")
        elif is_code and (following == "{" or _BEFORE_DATA.match(following)):
            gap = following if following == "{" else (yield from self._ahead(_BEFORE_DATA))
            self._prose.append("" if gap.endswith("{") else name)
        else:
            self._prose.append(name)

    def _fence(self, char: str) -> Reading[None]:
        fence = ""
        while len(fence) < LOOKAHEAD_CHARS and (yield from self._peek(0)) == char:
            fence += self._take(1)
        code = yield from self._until(fence)
        if _CALL_IN_CODE.search(code):
            self._call(code)
        self._prose.append("\n")

    def _call(self, text: str) -> None:
        self.wrote_a_call = True
        self._prose.append(RETRACT)
        for name, arguments in (call for value in _json_values(text) for call in _calls(value)):
            # Some providers take only ids of nine letters and digits.
            self.written_calls.append(ToolCall(f"text{len(self.written_calls):05}", name, arguments))

    def _peek(self, at: int) -> Reading[str]:
        while len(self._unread) <= at and not self._ended:
            yield
        return self._unread[at] if at < len(self._unread) else ""

    def _take(self, count: int) -> str:
        return "".join([self._unread.popleft() for _ in range(count)])

    def _comes(self, text: str) -> Reading[bool]:
        for at, char in enumerate(text):
            if (yield from self._peek(at)) != char:
                return False
        return True

    def _ahead(self, run: re.Pattern[str]) -> Reading[str]:
        """Look at the next character, the run that follows it, and the character that ends the run."""
        at = 1
        while at < LOOKAHEAD_CHARS and run.match((yield from self._peek(at))):
            at += 1
        yield from self._peek(at)
        return "".join(islice(self._unread, at + 1))

    def _until(self, closer: str | None) -> Reading[str]:
        """Take everything up to the closer, and drop that."""
        taken: list[str] = []
        while closer != "" and (yield from self._peek(0)):
            taken.append(self._unread.popleft())
            if closer and "".join(taken[-len(closer) :]).lower() == closer:
                return "".join(taken[: -len(closer)])
        return "".join(taken)

    def _balanced(self, stop: str = "") -> Reading[str]:
        """Take a bracket and all up to its partner."""
        taken: list[str] = []
        depth, quote, escaped, last = 0, "", False, ""
        while (char := (yield from self._peek(0))) and char != stop:
            taken.append(self._unread.popleft())
            if quote:
                quote, escaped = "" if char == quote and not escaped else quote, char == "\\" and not escaped
            elif char == '"' or (char == "'" and last in "([{=:,"):
                quote = char
            elif not (depth := depth + (char in "([{") - (char in ")]}")):
                break
            last = last if char.isspace() else char
        return "".join(taken)


def _json_values(text: str) -> Iterator[object]:
    """Read JSON values up to the first that is broken."""
    at, start = 0, re.compile(r"\{|\[\s*\{")
    while found := start.search(text, at):
        try:
            value, at = json.JSONDecoder().raw_decode(text, found.start())
        except (ValueError, RecursionError):
            return
        yield value


def _calls(value: object) -> Iterator[tuple[str, str]]:
    listed = value.get("tool_calls", [value]) if isinstance(value, dict) else value
    for item in listed if isinstance(listed, list) else ():
        match item["function"] if isinstance(item, dict) and isinstance(item.get("function"), dict) else item:
            case {"name": str(name), "arguments": given} | {"name": str(name), "parameters": given}:
                arguments = next(_json_values(given), None) if isinstance(given, str) else given
                if isinstance(arguments, dict):
                    yield name, json.dumps(arguments)
