"""Locks and alarm panels. Their codes are not part of a request, so that no plan can hold one."""

from typing import Literal

from agenthub.actions.situation import Situation
from agenthub.home.model import Entity
from agenthub.skills.devices.action import Decision, DeviceAction, DeviceRequest
from agenthub.skills.devices.features import Alarm, Lock
from agenthub.skills.devices.orders import Order, in_state

_ARMING_PREFERENCE = ("away", "home", "night", "vacation")


class SetLock(DeviceRequest):
    """Lock or unlock, or pull the latch."""

    command: Literal["lock", "unlock", "unlatch"]


class SetAlarm(DeviceRequest):
    """Arm or disarm an alarm panel. Plain `arm` takes away mode, or else the first that the panel has."""

    mode: Literal["arm", "home", "away", "night", "vacation", "disarm"]


def set_lock(request: SetLock, lock: Entity, _situation: Situation) -> Decision:
    if request.command == "unlatch" and not lock.supports(Lock.OPEN):
        return None
    service, deed, reached, underway = {
        "lock": ("lock", "lock", in_state("locked"), in_state("locking")),
        "unlock": ("unlock", "unlock", in_state("unlocked", "open"), in_state("unlocking")),
        "unlatch": ("open", "open", in_state("open"), in_state("opening", "unlocking")),
    }[request.command]
    secures = request.command == "lock"
    return Order(
        f"lock.{service}", deed, reached, underway=underway, patient=True, secures=secures, needs_code=has_code(lock)
    )


def set_alarm(request: SetAlarm, panel: Entity, situation: Situation) -> Decision:
    if request.mode == "disarm":
        return Order(
            "alarm_control_panel.alarm_disarm",
            "disarm",
            in_state("disarmed"),
            underway=in_state("disarming"),
            patient=True,
            needs_code=has_code(panel),
        )
    choices = _ARMING_PREFERENCE if request.mode == "arm" else (request.mode,)
    mode = next((mode for mode in choices if panel.supports(Alarm[mode.upper()])), None)
    if mode is None:
        return None
    return Order(
        f"alarm_control_panel.alarm_arm_{mode}",
        "arm",
        in_state(f"armed_{mode}"),
        value=situation.language.replies.word("modes", mode),
        underway=in_state("arming"),
        # Another mode can watch fewer sensors than the present one, and silences an alarm that is sounding.
        secures=panel.state in ("disarmed", f"armed_{mode}") or (mode == "away" and panel.state.startswith("armed")),
        needs_code=has_code(panel) and bool(panel.attributes.get("code_arm_required")),
    )


def has_code(entity: Entity) -> bool:
    return bool(entity.text("code_format")) and not entity.has_default_code


ACTIONS = (
    DeviceAction("lock.set", SetLock, ("lock",), set_lock),
    DeviceAction("alarm.set", SetAlarm, ("alarm_control_panel",), set_alarm),
)
