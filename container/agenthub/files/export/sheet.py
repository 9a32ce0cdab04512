"""What an export shows, whatever its format."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from agenthub.language.codes import subtags


@cache
def _labels() -> Mapping[str, Mapping[str, str]]:
    return tomllib.loads(files(__package__).joinpath("labels.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    role: Literal["user", "assistant"]
    time: str
    text: str
    files: Sequence[str] = ()
    tools: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Sheet:
    locale: str
    title: str | None
    agent: str
    started: str
    exported: str
    lines: Sequence[Line]

    @property
    def language(self) -> str:
        """That of the labels. One that has none gets English."""
        code = subtags(self.locale)[0]
        return code if code in _labels() else "en"

    @property
    def labels(self) -> Mapping[str, str]:
        return _labels()[self.language]

    @property
    def heading(self) -> str:
        return " ".join((self.title or "").split()) or self.labels["untitled"]

    @property
    def facts(self) -> str:
        values = {"agent": self.agent, "started": self.started, "exported": self.exported}
        return " · ".join(f"{self.labels[key]}: {value}" for key, value in values.items())

    def notes(self, line: Line) -> list[str]:
        carried = [f"{self.labels['files']}: {', '.join(line.files)}"] if line.files else []
        return [*carried, *(f"{self.labels['tool']}: {tool}" for tool in line.tools)]
