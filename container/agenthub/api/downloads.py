"""Sends what people uploaded or wrote, so that a browser never runs it and no name breaks a header."""

import asyncio
import re
import unicodedata
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from fastapi.responses import FileResponse

from agenthub.core.errors import NotFoundError
from agenthub.files.kinds import Kind
from agenthub.files.records import File

Disposition = Literal["attachment", "inline"]
ANY_TYPE = ("application/octet-stream",)


def download_headers(name: str, disposition: Disposition) -> dict[str, str]:
    unaccented = "".join(one for one in unicodedata.normalize("NFKD", name) if not unicodedata.combining(one))
    plain = re.sub(r"[^\w .,()+-]", "_", unaccented.replace("ı", "i"), flags=re.ASCII)
    exact = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='')}"
    return {
        "Content-Disposition": f'{disposition}; filename="{plain}"{exact}',
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "private, no-store",
    }


async def download(file: File, path: Path, disposition: Disposition = "attachment") -> FileResponse:
    try:
        found = await asyncio.to_thread(path.stat)
    except FileNotFoundError:
        raise NotFoundError("The file's content is no longer in the data folder. Upload it again.") from None
    is_passive = file.kind in (Kind.IMAGE, Kind.PDF) or file.media_type == "text/plain"
    headers = download_headers(file.name, disposition if is_passive else "attachment")
    # Browsers refuse to show a PDF in a sandbox.
    if file.kind is not Kind.PDF:
        headers["Content-Security-Policy"] = "sandbox; default-src 'none'"
    return FileResponse(path, headers=headers | {"Content-Type": file.media_type}, stat_result=found)
