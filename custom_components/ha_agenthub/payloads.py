"""Finds the sentence in the body of a request to the webhook."""

from typing import Any
from urllib.parse import parse_qsl

import voluptuous as vol
from homeassistant.util.json import json_loads_object

from .failures import invalid
from .fields import TEXT, Fields, checked

_OPTIONAL: Fields = {
    "conversation_id": TEXT,
    "language": vol.All(TEXT, vol.Match(r"[A-Za-z]{2,3}([-_]\w{2,8}){0,2}$", msg="must be a code such as en or de-CH")),
}


def sentence_in(body: bytes, content_type: str) -> dict[str, str]:
    """Give `text` and the other fields, or raise a validation error. An optional field may be left blank."""
    try:
        given = _fields(body.decode("utf-8-sig").strip(), content_type.partition(";")[0].strip().lower())
    except ValueError as error:
        raise invalid("unreadable") from error
    filled = {key: value for key, value in given.items() if key not in _OPTIONAL or value not in (None, "")}
    return checked(filled, {"text": TEXT}, _OPTIONAL)


def _fields(text: str, kind: str) -> dict[str, Any]:
    """The body has a say beside its type, because curl calls whatever it sends a form."""
    if kind.startswith("multipart/"):
        raise ValueError(kind)
    if kind == "application/json" or text.startswith("{"):
        return json_loads_object(text)
    if kind == "application/x-www-form-urlencoded" and "=" in text:
        return dict(parse_qsl(text, keep_blank_values=True, errors="strict"))
    return {"text": text}
