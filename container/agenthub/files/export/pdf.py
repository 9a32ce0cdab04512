"""Has PDFs made, one at a time."""

import asyncio
import pickle

from agenthub.core.errors import HubError, RejectedError
from agenthub.files.child import child
from agenthub.files.export.sheet import Sheet

MOST_CHARS = 500_000
CHARS_PER_HEADING = 50
_INSTEAD = "Export it with format=html&print=1, and save that page as a PDF."


class Printer:
    def __init__(self) -> None:
        self._busy = asyncio.Lock()

    async def as_pdf(self, sheet: Sheet) -> bytes:
        if sum(CHARS_PER_HEADING + len(one.text) + sum(map(len, one.tools)) for one in sheet.lines) > MOST_CHARS:
            raise RejectedError(f"A PDF may have {MOST_CHARS} characters, and this conversation has more. {_INSTEAD}")
        async with self._busy, child("agenthub.files.export.typesetter", pickle.dumps(sheet)) as output:
            made = await output.read()
        if not made.rstrip().endswith(b"%%EOF"):
            raise HubError(f"The PDF could not be made. {_INSTEAD}")
        return made
