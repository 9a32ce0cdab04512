"""Events as automations get them. Home Assistant records each, so none holds what is one person's own."""

from datetime import datetime
from typing import Literal, TypeAlias

from pydantic import Field

from agenthub.api.admin.wire import View
from agenthub.api.integration.schedule import moment
from agenthub.background.feed import News
from agenthub.core.bus import ApprovalWanted, CameDue
from agenthub.core.results import Outcome
from agenthub.language.catalogue import Languages
from agenthub.schedule.items import Kind
from agenthub.understanding.times.reminders import may_be_a_reminder

_WITH_OWN_WORDS = ("calendar", "list", "message", "schedule")
"""These act on entities, and their questions still quote a title or a text."""


class _Event(View):
    area_id: str | None
    device_id: str | None
    user_id: str | None


class Fired(_Event):
    type: str = Field(description="timer_fired, alarm_fired or reminder_fired")
    id: str
    name: str | None = Field(description="Null for a reminder")
    due: datetime


class Approval(_Event):
    type: Literal["approval_wanted"] = "approval_wanted"
    action: str
    entity_ids: tuple[str, ...]
    question: str | None = Field(description="Null unless it is about devices")


class Miss(_Event):
    type: Literal["not_understood"] = "not_understood"
    text: str | None = Field(description="With codes masked. Null if it may have asked for a reminder")
    language: str
    reason: Outcome


Event: TypeAlias = Fired | Approval | Miss


async def as_event(news: News, languages: Languages) -> Event:
    place = news.origin.model_dump(include=set(_Event.model_fields))
    if isinstance(news, CameDue):
        name = None if news.kind == Kind.REMINDER else news.name
        return Fired(**place, type=f"{news.kind}_fired", id=news.item_id, name=name, due=moment(news.due))
    if isinstance(news, ApprovalWanted):
        is_public = news.entity_ids and news.action.partition(".")[0] not in _WITH_OWN_WORDS
        question = news.question if is_public else None
        return Approval(**place, action=news.action, entity_ids=news.entity_ids, question=question)
    language = await languages.first_of(news.origin.language)
    text = None if may_be_a_reminder(news.text, language.vocabulary) else news.text
    return Miss(**place, text=text, language=language.code, reason=news.reply.outcome)
