"""Pushes to phones and other notifiers, and posts among Home Assistant's notifications."""

import asyncio
import re

from pydantic import JsonValue

from agenthub.delivery.services import CALL_TIMEOUT_S, call, with_retries, without_markup
from agenthub.home.connection import CommandError
from agenthub.home.link import Home

TITLE = "Assist"
_APP_COMMAND = re.compile(r"\s*(\w+_\w|tts\s*$)", re.IGNORECASE)
"""The companion apps obey a message such as `command_dnd` or `TTS` instead of showing it."""
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&#|~]")
_URGENT: dict[str, JsonValue] = {"ttl": 0, "priority": "high", "push": {"interruption-level": "time-sensitive"}}


async def push(home: Home, target: str, text: str, *, title: str | None = None, urgent_tag: str | None = None) -> bool:
    """Send to a notify entity or service. With a tag, a phone is woken for it, and replaces its like."""
    text = without_markup(f"“{text}”" if _APP_COMMAND.match(text) else text)
    service, message = (
        f"notify.{target.removeprefix('notify.')}",
        {"message": text, "title": without_markup(title or TITLE)},
    )

    async def attempt() -> bool:
        if (entity := home.index.entity(target)) is None:
            to_a_phone = urgent_tag and service.startswith("notify.mobile_app_")
            return await call(home, service, {**message, **({"data": _urgent(urgent_tag)} if to_a_phone else {})})
        if urgent_tag and entity.device_id and await _wake(home, entity.device_id, text, urgent_tag):
            return True
        return entity.available and await call(home, "notify.send_message", {"entity_id": target, **message})

    return await with_retries(attempt)


def _urgent(tag: str | None) -> dict[str, JsonValue]:
    return {"tag": tag, **_URGENT}


async def _wake(home: Home, device_id: str, text: str, tag: str) -> bool:
    """A notify entity takes no priority, and a phone's service is named after it, so two iPhones would share one.

    Its device action has neither fault. That renders templates, so the words go in as variables, which stay text.
    """
    action: dict[str, JsonValue] = {"domain": "mobile_app", "type": "notify", "device_id": device_id}
    action |= {"title": TITLE, "message": "{{ text }}", "data": _urgent("{{ tag }}")}
    try:
        async with asyncio.timeout(CALL_TIMEOUT_S):
            await home.send("execute_script", sequence=[action], variables={"text": text, "tag": tag})
    except CommandError:
        return False
    return True


async def post(home: Home, text: str, tag: str) -> bool:
    """Every user of Home Assistant can read it."""
    message = _MARKDOWN.sub(r"\\\g<0>", text)
    data: dict[str, JsonValue] = {"title": TITLE, "message": message, "notification_id": f"ha_agenthub_{tag}"}
    return await with_retries(lambda: call(home, "persistent_notification.create", data))
