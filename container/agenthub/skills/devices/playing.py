"""Finds music and other media by name, and plays it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, JsonValue, StringConstraints

from agenthub.actions.definition import Action, Ambiguous, Prepared, Ready
from agenthub.actions.naming import name_all
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit, Wanted, resolve
from agenthub.core.plan import Selector
from agenthub.core.results import Result, Status, TargetResult
from agenthub.core.text import words
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices.action import DeviceRequest, skipped
from agenthub.skills.devices.changes import Recorder
from agenthub.skills.devices.driving import drive
from agenthub.skills.devices.features import Player
from agenthub.skills.devices.media import PLAYING
from agenthub.skills.devices.orders import Check, Order, Skip, differs
from agenthub.skills.fetching import FETCH_TIMEOUT_S, fetch
from agenthub.skills.speech import report, todo


class PlayMedia(DeviceRequest):
    """Search for music, radio or a podcast by name, and play the best match on one player."""

    target: Selector = Selector(kind="player")
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255)]
    media_class: Literal["artist", "album", "track", "playlist", "radio", "podcast"] | None = None


class _Hit(BaseModel):
    title: str
    media_class: str
    media_content_type: str
    media_content_id: str
    can_play: bool


class _Hits(BaseModel):
    result: list[_Hit]


class PlayMediaAction(Action[PlayMedia]):
    name, request_type = "media.play", PlayMedia

    def prepare(self, request: PlayMedia, situation: Situation) -> Prepared:
        wanted = Wanted(domains=("media_player",), fit=_fit, single=True)
        ready = resolve(request.target, wanted, situation)
        if isinstance(ready, Ambiguous) and (twin := _music_assistants_twin(ready.options)):
            ready = resolve(request.target.model_copy(update={"among": (twin.id,)}), wanted, situation)
        if not isinstance(ready, Ready):
            return ready
        return replace(ready, hazard=hazard_of([(ready.targets[0], False)], situation))

    def describe(self, request: PlayMedia, ready: Ready, situation: Situation) -> str:
        return todo("play", request.text, name_all(ready.targets, situation), situation)

    async def perform(
        self, request: PlayMedia, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        (player,), recorder = ready.targets, Recorder(ready.targets, situation)
        if not player.available:
            result = skipped(player, None)
        elif _is_music_assistant(player):
            result = await _through_music_assistant(request, player, home)
        elif isinstance(hit := await _search(request, player, home), TargetResult):
            result = hit
        else:
            player = home.index.entity(player.id) or player
            data = {"media_content_id": hit.media_content_id, "media_content_type": hit.media_content_type}
            order = Order("media_player.play_media", "play", _started(player), data, hit.title, optimistic=True)
            (result,) = await drive(home, [(player, order)], situation.config.home.confirm_timeout_s)
        return report([(player, result)], situation).model_copy(update={"changes": recorder.changes([result])})


def _is_music_assistant(player: Entity) -> bool:
    return "mass_player_type" in player.attributes


def _music_assistants_twin(players: Sequence[Entity]) -> Entity | None:
    """Music Assistant repeats a speaker under the same name, and its copy can find more."""
    twins = list(filter(_is_music_assistant, players))
    alike = len({words(player.name) for player in players}) == 1
    return twins[0] if len(twins) == 1 and alike and len({one.area_id for one in players} - {None}) <= 1 else None


def _fit(player: Entity) -> Fit:
    if not (_is_music_assistant(player) or player.supports(Player.SEARCH | Player.PLAY_MEDIA)):
        return Fit.UNABLE
    return Fit.APT if PLAYING(player) else Fit.ABLE


def _started(before: Entity) -> Check | None:
    """A player that is playing already shows the change only by its track, if it names one."""
    if not PLAYING(before):
        return PLAYING if before.state != "on" else None
    signs = [key for key in ("media_title", "media_content_id") if before.attributes.get(key) is not None]
    return (lambda now: PLAYING(now) and differs(before, *signs)(now)) if signs else None


async def _search(request: PlayMedia, player: Entity, home: Home) -> _Hit | TargetResult:
    data: dict[str, JsonValue] = {"search_query": request.text}
    # Home Assistant has no class for radio: stations come as channels, or as music of that type.
    if request.media_class not in (None, "radio"):
        data["media_filter_classes"] = [request.media_class]
    hits = await fetch(home, player, "media_player.search_media", data, _Hits)
    if isinstance(hits, TargetResult):
        return hits.model_copy(update={"deed": "play", "value": request.text})
    classes = {request.media_class, *(["channel"] if request.media_class == "radio" else [])}
    best = min(
        (hit for hit in hits.result if hit.can_play),
        key=lambda hit: (
            classes.isdisjoint((hit.media_class, hit.media_content_type)),
            words(hit.title) != words(request.text),
        ),
        default=None,
    )
    return best or skipped(player, Skip(Status.MISSING, "play", request.text))


async def _through_music_assistant(request: PlayMedia, player: Entity, home: Home) -> TargetResult:
    data = {"media_id": request.text} | ({"media_type": request.media_class} if request.media_class else {})
    order = Order("music_assistant.play_media", "play", _started(player), data, request.text, optimistic=True)
    # The call includes the search.
    (result,) = await drive(home, [(player, order)], FETCH_TIMEOUT_S)
    # It gives the same error when it finds nothing as when it cannot play.
    if result.status is Status.FAILED and player.supports(Player.SEARCH):
        found = await _search(request, player, home)
        if isinstance(found, TargetResult) and found.status is Status.MISSING:
            return found
    return result


ACTIONS = (PlayMediaAction(),)
