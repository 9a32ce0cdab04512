"""Sends a message or a list to rooms, people and send devices."""

import asyncio
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import Field, StringConstraints

from agenthub.actions.definition import Action, Certainty, Prepared, Ready, Refused
from agenthub.actions.grants import Agents, grant_for
from agenthub.actions.secrecy import is_unfit_to_send
from agenthub.actions.situation import Situation
from agenthub.config.agents import agents_of
from agenthub.core.errors import HomeUnreachableError
from agenthub.core.plan import Detail, Model, Selector
from agenthub.core.results import Outcome, Result, Status, TargetResult
from agenthub.core.text import words
from agenthub.delivery.courier import Courier
from agenthub.delivery.dispatch import Dispatch, without_telephones
from agenthub.delivery.recipients import SEND, Directory, Reach, Recipient, Sort
from agenthub.delivery.written import push
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.schedule.book import Schedule
from agenthub.skills.lists import ReadList, ReadListAction, open_items
from agenthub.skills.speech import report

LONGEST_TEXT_CHARS = 1500
"""A push may hold 4 kB."""
MOST_NAMED = 3

Names = tuple[Annotated[str, StringConstraints(max_length=100)], ...]


class SendMessage(Model):
    """Announce a message on speakers, or send a message or a list to a phone. It goes out at once."""

    to: Names = Field(min_length=1, max_length=10, description="Rooms or people as the user said, me, or everywhere")
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_TEXT_CHARS)] = ""
    list_name: str = Field(default="", max_length=255, description="A to-do list to send instead of a text")
    without: Names = Field(default=(), max_length=10, description="Rooms to leave out")


@dataclass
class _Mailing:
    names: list[str] = field(default_factory=list)
    rooms: dict[str, tuple[Entity, ...]] = field(default_factory=dict)
    notifiers: dict[str, str] = field(default_factory=dict)
    """The name of each target's recipient."""
    own: Entity | None = None
    """The speaker's own satellite, if its room was named. An announcement there would cut the turn off."""
    everywhere: bool = False


class SendMessageAction(Action[SendMessage]):
    name, request_type = SEND, SendMessage

    def __init__(self, courier: Courier, schedule: Schedule) -> None:
        self._courier = courier
        self._dispatch = Dispatch(courier.announcer, schedule)

    def prepare(self, request: SendMessage, situation: Situation) -> Prepared:
        say = situation.language.replies.say
        if is_unfit_to_send(request.text, situation):
            return Refused(say("messages.code"), outcome=Outcome.FAILED)
        if isinstance(mailing := _address(request, situation), Refused):
            return mailing
        if request.list_name:
            return _list(request.list_name, situation)
        return Ready() if request.text else Refused(say("messages.what"), cost=0, wants=Detail.TEXT)

    def describe(self, request: SendMessage, ready: Ready, situation: Situation) -> str:
        replies, mailing = situation.language.replies, _address(request, situation)
        what = ready.targets[0].name if ready.targets else replies.say("messages.quoted", text=request.text)
        if isinstance(mailing, Refused) or (mailing.everywhere and len(request.to) == 1 and not request.without):
            return replies.say("messages.todo_everywhere", what=what)
        names = [_label(room[0], situation) for room in mailing.rooms.values()] if mailing.everywhere else []
        return replies.say("messages.todo", what=what, names=replies.join([*names, *mailing.names]))

    async def perform(
        self, request: SendMessage, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        if isinstance(mailing := _address(request, situation), Refused):
            return Result(speech=mailing.speech, failed=True)
        texts = await _listed(ready.targets[0], situation, home) if ready.targets else (request.text, request.text)
        if isinstance(texts, Result):
            return texts
        spoken, written = texts
        rooms = await without_telephones(mailing.rooms.values(), home) if mailing.everywhere else mailing.rooms.values()
        (announced, sentences), pushed = await asyncio.gather(
            self.announce(spoken, list(rooms), situation, home),
            asyncio.gather(*(_push(written, *one, situation, home) for one in mailing.notifiers.items())),
        )
        # One of a person's phones is enough.
        reached = {one.name for one in pushed if one.status.succeeded}
        pushed = [one for one in pushed if one.status.succeeded or one.name not in reached]
        sentences += _sentences("phones", pushed, situation)
        if mailing.own:
            announced.append(TargetResult(entity_id=mailing.own.id, name=mailing.own.name, status=Status.DONE))
            sentences.append(situation.language.replies.say("messages.here", text=spoken))
        speech = " ".join(sentences) or situation.language.replies.say("messages.no_speakers")
        return Result(targets=(*announced, *pushed), speech=speech, failed=not sentences)

    async def announce(
        self, text: str, rooms: Sequence[Sequence[Entity]], situation: Situation, home: Home, *, copies: bool = True
    ) -> tuple[list[TargetResult], list[str]]:
        """Give each room's result, and the sentences that tell of them. Only an action's `perform` calls this."""
        say, aloud = situation.language.replies.say, situation.config.delivery.profile.tts_enabled
        if not rooms:
            return [], []
        attempts = (self._dispatch.announce(text, room, situation, home) for room in rooms)
        statuses = await asyncio.gather(*attempts) if aloud else [Status.UNSUPPORTED] * len(rooms)
        heard, written = any(status.succeeded for status in statuses), False
        # What is stored gets its copies when it is told.
        if copies and Status.UNDERWAY not in statuses:
            with suppress(HomeUnreachableError):
                written = await self._courier.write_to_all(home, text, tag=uuid.uuid4().hex, heard=heard)
        results = [
            TargetResult(entity_id=room[0].id, name=_label(room[0], situation), status=status)
            for room, status in zip(rooms, statuses, strict=True)
        ]
        sentences = list(_sentences("rooms", results, situation)) if aloud else [say("messages.muted")]
        return results, sentences + ([say("messages.written")] if written and not heard else [])


def _address(request: SendMessage, situation: Situation) -> _Mailing | Refused:
    """If one recipient cannot be reached, nothing is sent to any."""
    directory, say, mailing = Directory(situation), situation.language.replies.say, _Mailing()
    found = {name: directory.identify(words(name)) for name in (*request.to, *request.without)}
    for name, recipient in found.items():
        if recipient is None or (name in request.without and recipient.sort is not Sort.PLACE):
            return Refused(say("messages.unknown", name=name))
        if len(recipient.entities) > 1 or len(recipient.places) > 1:
            return Refused(say("messages.several", name=name), outcome=Outcome.FAILED)
    left_out = [one for name in request.without if (one := found[name])]
    for recipient in filter(None, (found[name] for name in request.to)):
        if not (reach := directory.reach(recipient)):
            return Refused(_out_of_reach(recipient, situation), outcome=Outcome.FAILED)
        if not (reach := directory.allowed(reach)):
            return Refused(say("refusals.not_allowed"), outcome=Outcome.FAILED)
        rooms = (room for room in reach.rooms if not any(directory.covers(one, room[0]) for one in left_out))
        _add(mailing, recipient, replace(reach, rooms=tuple(rooms)), directory)
    if not (mailing.rooms or mailing.notifiers or mailing.own):
        return Refused(say("messages.no_speakers"), outcome=Outcome.FAILED)
    return mailing


def _add(mailing: _Mailing, recipient: Recipient, reach: Reach, directory: Directory) -> None:
    own, name = directory.channels.satellite_of(directory.situation.origin), recipient.name
    if recipient.sort is Sort.ME:
        name = directory.situation.language.replies.say("messages.your_phone")
    mailing.everywhere |= recipient.sort is Sort.EVERYONE
    mailing.names += [name] if name and name not in mailing.names else []
    mailing.notifiers |= dict.fromkeys(reach.notifiers, name)
    for room in reach.rooms:
        if not (own and any(one == own or (one.device_id and one.device_id == own.device_id) for one in room)):
            mailing.rooms.setdefault(room[0].id, room)
        elif recipient.sort is not Sort.EVERYONE and len(reach.rooms) == 1:
            mailing.own = own


def _out_of_reach(recipient: Recipient, situation: Situation) -> str:
    keys = {Sort.EVERYONE: "no_speakers", Sort.PLACE: "no_speaker", Sort.PERSON: "no_phone"}
    keys[Sort.ME] = "no_own_phone" if situation.origin.user_id else "whose_phone"
    return situation.language.replies.say(f"messages.{keys.get(recipient.sort, 'unknown')}", name=recipient.name)


def _list(name: str, situation: Situation) -> Prepared:
    """The speaker may send a list that they may have read out. The agent that sends sees none."""
    config, reading = situation.config, ReadListAction()
    grant = grant_for(situation.origin, config, Agents(agents_of(config.agents).values()), situation.index)
    if not grant.allows_action(reading.name):
        return Refused(situation.language.replies.say("refusals.not_allowed"), outcome=Outcome.FAILED)
    target = Selector(entity_ids=(name,)) if name.startswith("todo.") else Selector(name=name)
    found = reading.prepare(ReadList(target=target), replace(situation, grant=grant.for_action(reading.name)))
    if isinstance(found, Refused) or (isinstance(found, Ready) and found.certainty is not Certainty.DOUBTFUL):
        return found
    return Refused(situation.language.replies.say("messages.several", name=name))


async def _listed(todo: Entity, situation: Situation, home: Home) -> tuple[str, str] | Result:
    """Give a list as it is spoken and as it is written, or the reason for sending nothing."""
    replies, items = situation.language.replies, await open_items(todo, home)
    if isinstance(items, TargetResult):
        return report([(todo, items)], situation)
    if not items:
        return Result(speech=replies.say("messages.empty", name=todo.name), failed=True)
    shown, room = list[str](), LONGEST_TEXT_CHARS
    while len(shown) < len(items) and (room := room - len(items[len(shown)]) - 3) > 0:
        shown.append(items[len(shown)])
    shown += [replies.say("names.more", count=len(items) - len(shown))] if len(shown) < len(items) else []
    return f"{todo.name}: {replies.join(shown)}.", "\n• ".join([todo.name, *shown])


async def _push(text: str, target: str, name: str, situation: Situation, home: Home) -> TargetResult:
    directory = Directory(situation)
    sender = directory.channels.person_of(situation.origin.user_id) or situation.index.area(situation.area_id)
    title = situation.language.replies.say("messages.title", name=sender.name) if sender else None
    try:
        status = Status.SENT if await push(home, target, text, title=title) else Status.FAILED
    except HomeUnreachableError:
        status = Status.UNKNOWN
    return TargetResult(entity_id=directory.notifier(target).id, name=name, status=status)


def _label(speaker: Entity, situation: Situation) -> str:
    return (situation.index.area(speaker.area_id) or speaker).name


def _sentences(table: str, results: Sequence[TargetResult], situation: Situation) -> Iterator[str]:
    replies = situation.language.replies
    for status in Status:
        names = list(dict.fromkeys(one.name for one in results if one.status is status))
        if status is Status.DONE and len(names) > MOST_NAMED:
            yield replies.say("messages.rooms.counted", count=len(names))
        elif names:
            yield replies.say(f"messages.{table}.{status}", names=replies.join(names))
