"""Makes announcements and gives the briefing, from values instead of words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agenthub.actions.definition import Action, Prepared, Ready, Registry
from agenthub.actions.secrecy import is_unfit_to_send
from agenthub.actions.situation import Situation
from agenthub.core.errors import ConflictError, InvalidInputError, NotAllowedError
from agenthub.core.plan import Model, Step
from agenthub.core.principal import Origin
from agenthub.core.results import Result, TargetResult
from agenthub.delivery.dispatch import without_telephones
from agenthub.delivery.recipients import SEND, Directory, Reach, Recipient, Sort
from agenthub.home.link import Home, Speaker
from agenthub.home.model import Entity
from agenthub.runs.errands import Errand, run_errand
from agenthub.runs.turns import Turns
from agenthub.skills.briefing.giving import BriefingAction
from agenthub.skills.messages import SendMessageAction
from agenthub.wording.personality import personality
from agenthub.wording.rewriting import rewritten


@dataclass(frozen=True, kw_only=True)
class Audience:
    area_ids: Sequence[str] = ()
    satellite_ids: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.area_ids or self.satellite_ids)


@dataclass(frozen=True)
class Announced:
    text: str
    report: str = ""
    targets: tuple[TargetResult, ...] = ()


class _Announce(Model):
    text: str
    copies: bool


class _AnnounceAction(Action[_Announce]):
    """A message whose rooms are settled."""

    name, request_type = SEND, _Announce

    def __init__(self, sender: SendMessageAction, rooms: Sequence[Sequence[Entity]]) -> None:
        self._sender, self._rooms = sender, rooms

    def prepare(self, request: _Announce, situation: Situation) -> Prepared:
        return Ready()

    async def perform(
        self, request: _Announce, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        results, told = await self._sender.announce(request.text, self._rooms, situation, home, copies=request.copies)
        return Result(targets=tuple(results), speech=" ".join(told))


@dataclass(frozen=True)
class Announcements:
    turns: Turns
    sender: SendMessageAction

    async def announce(
        self, text: str, audience: Audience, asker: Origin, call_id: str, *, verbatim: bool
    ) -> Announced:
        """With no audience, every room hears it. A rewording that changes a fact is dropped."""
        home = await self.turns.link.enter(Speaker(asker.user_id, call_id))
        situation = await self.turns.situation_of(asker, home.index)
        language, config = situation.language, situation.config.personality
        if is_unfit_to_send(text, situation):
            raise InvalidInputError("message: this may hold a code, and codes are never announced")
        rooms, models = await _rooms(audience, situation, home), self.turns.lineup.orchestrator.models
        models = models.within(situation.profiles.models, situation.profiles.model)
        if not verbatim and personality(config) and models.has(config.rewrite.model):
            text = await rewritten(text, (), config=config, language=language, models=models, usage=[])
        return await self._say(_Announce(text=text, copies=True), rooms, situation, home)

    async def brief(self, audience: Audience, asker: Origin, call_id: str) -> Announced:
        """What is said aloud holds only what both the asker and the household may know, and is posted nowhere."""
        home = await self.turns.link.enter(Speaker(asker.user_id, call_id))
        situation = await self.turns.situation_of(asker, home.index)
        _check_allowed(BriefingAction.name, situation)
        if rooms := await _rooms(audience, situation, home) if audience else []:
            household = await self.turns.situation_of(Origin(), home.index)
            withheld = situation.grant.withheld | household.grant.withheld
            situation = replace(situation, grant=replace(situation.grant, withheld=withheld))
        errand = Errand(step=Step(action=BriefingAction.name), text="give the briefing", situation=situation, home=home)
        if (briefing := await run_errand(errand, self.turns)).failed:
            raise ConflictError(briefing.speech)
        if not rooms:
            return Announced(briefing.speech)
        return await self._say(_Announce(text=briefing.speech, copies=False), rooms, situation, home)

    async def _say(
        self, request: _Announce, rooms: Sequence[Sequence[Entity]], situation: Situation, home: Home
    ) -> Announced:
        errand = Errand(
            step=Step(action=SEND, args=request.model_dump()),
            text=f"announce {request.text}",
            situation=situation,
            home=home,
            registry=Registry([_AnnounceAction(self.sender, rooms)]),
        )
        result = await run_errand(errand, self.turns)
        return Announced(request.text, result.speech, result.targets)


def _check_allowed(action: str, situation: Situation) -> None:
    if not situation.grant.allows_action(action):
        raise NotAllowedError(f"The action {action} is not allowed for this user.")


async def _rooms(audience: Audience, situation: Situation, home: Home) -> list[Sequence[Entity]]:
    """Give each room's speakers, best first. If one of those named cannot be reached, none is."""
    _check_allowed(SEND, situation)
    directory = Directory(replace(situation, grant=situation.grant.for_action(SEND)))
    index, speakers = situation.index, {one.id: one for one in directory.channels.speakers()}
    rooms: list[Sequence[Entity]] = []

    def allowed(reach: Reach, problem: str) -> tuple[tuple[Entity, ...], ...]:
        if not reach:
            raise InvalidInputError(problem)
        if not (reach := directory.allowed(reach)):
            raise NotAllowedError("This user may not use those speakers.")
        return reach.rooms

    for key in audience.satellite_ids:
        reach = Reach(rooms=((speakers[key],),) if key in speakers else ())
        rooms += allowed(reach, f"satellite: {key} cannot make announcements")
    for key in audience.area_ids:
        area = index.area(key)
        reach = directory.reach(Recipient(Sort.PLACE, places=(area,) if area else ()))
        rooms += allowed(reach, f"area_id: nothing can speak in {area.name if area else key}")
    if not audience:
        reach = directory.reach(Recipient(Sort.EVERYONE))
        rooms += await without_telephones(allowed(reach, "Nothing in this home can speak."), home)
    return _each_once(rooms)


def _each_once(rooms: Sequence[Sequence[Entity]]) -> list[Sequence[Entity]]:
    """A satellite that is named speaks for its room."""
    kept: dict[str, Sequence[Entity]] = {}
    for room in rooms:
        if not any(one.id in kept for one in room):
            kept[room[0].id] = room
    return list(kept.values())
