"""What a file is, going by its name and its stated type; and names that are safe to show and to send."""

import re
import unicodedata
from enum import StrEnum
from pathlib import PurePosixPath

from agenthub.core.errors import InvalidInputError

UNKNOWN_TYPE = "application/octet-stream"
LONGEST_NAME_CHARS = 255
_BY_SUFFIX = {
    ".txt": "text/plain",
    ".log": "text/plain",
    ".md": "text/markdown",
    ".markdown": "text/markdown",
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".json": "application/json",
    ".yaml": "application/yaml",
    ".yml": "application/yaml",
    ".html": "text/html",
    ".htm": "text/html",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}
SUFFIXES = tuple(_BY_SUFFIX)
# What clients send when they do not know, and what browsers on Windows call a CSV file.
_VAGUE = (UNKNOWN_TYPE, "application/x-www-form-urlencoded", "application/vnd.ms-excel")
_UNSEEN = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Kind(StrEnum):
    TEXT = "text"
    TABLE = "table"
    JSON = "json"
    HTML = "html"
    PDF = "pdf"
    IMAGE = "image"
    OTHER = "other"


_KINDS = {
    "text/csv": Kind.TABLE,
    "text/tab-separated-values": Kind.TABLE,
    "application/json": Kind.JSON,
    "application/xml": Kind.TEXT,
    "application/yaml": Kind.TEXT,
    "text/html": Kind.HTML,
    "application/xhtml+xml": Kind.HTML,
    "application/pdf": Kind.PDF,
    **dict.fromkeys(("image/png", "image/jpeg", "image/gif", "image/webp"), Kind.IMAGE),
}


def kind_of(media_type: str) -> Kind:
    return _KINDS.get(media_type, Kind.TEXT if media_type.startswith("text/") else Kind.OTHER)


def type_by_name(name: str) -> str | None:
    return _BY_SUFFIX.get(PurePosixPath(name).suffix.lower())


def media_type_of(name: str, stated: str | None) -> str:
    """Give a bare type that is safe in a header."""
    bare = (stated or "").partition(";")[0].strip().lower().replace("image/jpg", "image/jpeg")
    bare = bare if re.fullmatch(r"[a-z0-9.+-]{1,60}/[a-z0-9.+-]{1,100}", bare) else UNKNOWN_TYPE
    return (type_by_name(name) or bare) if bare in _VAGUE else bare


def plain_name(given: str) -> str:
    """Keep the last part of a path, without control characters and marks that reverse the text."""
    last = re.split(r"[/\\]", _UNSEEN.sub("", unicodedata.normalize("NFC", given)))[-1].strip()
    if not last.strip("."):
        raise InvalidInputError("The file needs a name.")
    if len(last) > LONGEST_NAME_CHARS:
        raise InvalidInputError(f"A file's name may have at most {LONGEST_NAME_CHARS} characters.")
    return last
