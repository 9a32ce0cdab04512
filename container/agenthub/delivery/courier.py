"""Tells people something, where they asked for it."""

from dataclasses import dataclass
from enum import Enum, auto

from agenthub.config.document import Config
from agenthub.core.principal import Origin
from agenthub.home.link import HomeLink


class Told(Enum):
    ALOUD = auto()
    IN_WRITING = auto()


@dataclass(frozen=True)
class Courier:
    link: HomeLink
    config: Config

    async def tell(self, text: str, origin: Origin, *, tag: str) -> Told | None:
        """Give None if no channel took it. A notification replaces an earlier one with the same tag."""
        raise NotImplementedError
