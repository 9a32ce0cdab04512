"""Media players."""

from typing import Literal

from pydantic import Field

from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit
from agenthub.core.results import Status
from agenthub.home.model import Entity
from agenthub.skills.devices.action import Decision, DeviceAction, DeviceRequest, OneChange
from agenthub.skills.devices.features import Player
from agenthub.skills.devices.orders import Order, Skip, clamp, differs, holds, in_state, is_running, near, say_number

VOLUME_TOLERANCE = 0.011
PLAYING = in_state("playing", "buffering")
_SILENT = in_state("idle", "off", "standby")
_TRACK = ("media_title", "media_track", "media_content_id")


class SkipTrack(DeviceRequest):
    """Go to the next or the previous track."""

    direction: Literal["next", "previous"]


class SetVolume(OneChange):
    """Set, step or mute the volume."""

    volume: float | None = Field(default=None, ge=0, le=100, description="Percent")
    volume_step: float | None = Field(default=None, ge=-100, le=100)
    mute: bool | None = None


def playback(player: Entity, command: str) -> Order | Skip | None:
    """Pause, stop, or resume for any other command."""
    # A television that is only "on" does not say whether it is playing.
    tells = player.state != "on"
    if command not in ("pause", "stop"):
        fit = Fit.APT if player.state == "paused" else Fit.IDLE
        order = Order("media_player.media_play", "resume", PLAYING if tells else None, fit=fit)
        return order if player.supports(Player.PLAY) else None
    if command == "stop" and player.supports(Player.STOP):
        service, deed, reached = "media_stop", "stop", in_state("idle", "off", "standby", "paused", "on")
    elif player.supports(Player.PAUSE):
        service, deed, reached = "media_pause", "pause", in_state("paused", "idle")
    else:
        return None
    if _SILENT(player):
        return Skip(Status.ALREADY, "stop", fit=Fit.IDLE)
    return Order(f"media_player.{service}", deed, reached if tells else None, fit=_audible(player))


def power_player(player: Entity, *, on: bool, as_music: bool) -> Order | Skip | None:
    """Many speakers have no power switch. For those, and for "the music", on is play and off is stop."""
    can_switch = player.supports(Player.TURN_ON if on else Player.TURN_OFF)
    if (as_music or not (can_switch or player.device_class == "tv")) and (
        decision := playback(player, "resume" if on else "stop")
    ):
        return decision
    deed, reached = ("on", is_running) if on else ("off", in_state("off", "standby"))
    return Order(f"media_player.turn_{deed}", deed, reached) if can_switch else None


def skip_track(request: SkipTrack, player: Entity, _situation: Situation) -> Decision:
    if not player.supports(Player.NEXT if request.direction == "next" else Player.PREVIOUS):
        return None
    tells = any(player.attributes.get(key) is not None for key in _TRACK)
    # "Previous" often only restarts the track.
    signs = _TRACK if request.direction == "next" else (*_TRACK, "media_position")
    reached = differs(player, *signs) if tells else None
    return Order(f"media_player.media_{request.direction}_track", request.direction, reached, fit=_audible(player))


def set_volume(request: SetVolume, player: Entity, situation: Situation) -> Decision:
    current, fit = player.number("volume_level"), _audible(player)
    if request.mute is not None:
        deed, data = "mute" if request.mute else "unmute", {"is_volume_muted": request.mute}
        fit = (
            Fit.APT
            if not request.mute and player.attributes.get("is_volume_muted")
            else fit
            if request.mute
            else Fit.IDLE
        )
        order = Order("media_player.volume_mute", deed, holds("is_volume_muted", request.mute), data, fit=fit)
        return order if player.supports(Player.MUTE) else None
    percent = request.volume
    if percent is None and current is not None:
        percent = clamp(current * 100 + (request.volume_step or 0), 0, 100)
    if percent is not None and player.supports(Player.VOLUME_SET):
        level, spoken = round(percent) / 100, say_number(round(percent), situation, "percent")
        reached = near("volume_level", level, VOLUME_TOLERANCE)
        return Order("media_player.volume_set", "volume", reached, {"volume_level": level}, spoken, fit=fit)
    if request.volume_step is None:
        return None
    if not player.supports(Player.VOLUME_STEP):
        return Skip(Status.MISSING, "volume", fit=Fit.IDLE) if player.supports(Player.VOLUME_SET) else None
    service, deed = ("volume_up", "louder") if request.volume_step > 0 else ("volume_down", "quieter")
    return Order(f"media_player.{service}", deed, None if current is None else differs(player, "volume_level"), fit=fit)


def _audible(player: Entity) -> Fit:
    return Fit.APT if PLAYING(player) else Fit.ABLE if player.state == "on" else Fit.IDLE


ACTIONS = (
    DeviceAction("media.skip", SkipTrack, ("media_player",), skip_track, follows_activity=True),
    DeviceAction("media.volume", SetVolume, ("media_player",), set_volume, follows_activity=True),
)
