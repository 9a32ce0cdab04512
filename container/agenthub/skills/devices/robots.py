"""Vacuums and mowers."""

from typing import Literal

from pydantic import Field

from agenthub.actions.places import find_place, here
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit
from agenthub.home.model import Entity, PlaceKind
from agenthub.skills.devices.action import Decision, DeviceAction, DeviceRequest
from agenthub.skills.devices.features import Mower, Vacuum
from agenthub.skills.devices.orders import Order, in_state

_WORKING = in_state("cleaning", "mowing")
_BUSY = in_state("cleaning", "mowing", "returning")
_SERVICES: dict[str, dict[str, tuple[str, int]]] = {
    "vacuum": {
        "start": ("start", Vacuum.START),
        "pause": ("pause", Vacuum.PAUSE),
        "stop": ("stop", Vacuum.STOP),
        "dock": ("return_to_base", Vacuum.DOCK),
        "locate": ("locate", Vacuum.LOCATE),
    },
    "lawn_mower": {
        "start": ("start_mowing", Mower.START),
        "pause": ("pause", Mower.PAUSE),
        "stop": ("stop", Mower.STOP),
        "dock": ("dock", Mower.DOCK),
    },
}


class SendRobot(DeviceRequest):
    """Send a vacuum or mower back to its base, or make it play a sound to be found by."""

    command: Literal["dock", "locate"]


class CleanRoom(DeviceRequest):
    """Send a vacuum to one room. The room must be mapped to its segments in Home Assistant."""

    room: str | None = Field(default=None, description="By default the speaker's room")


def robot_order(robot: Entity, command: str) -> Order | None:
    if command == "stop" and not robot.supports(_SERVICES[robot.domain]["stop"][1]):
        command = "pause"
    deed = "start" if command == "resume" else command
    service, feature = _SERVICES[robot.domain].get(deed, ("", None))
    if feature is None or not robot.supports(feature):
        return None
    service = f"{robot.domain}.{service}"
    match command:
        case "start":
            return Order(service, deed, _WORKING)
        case "resume":
            return Order(service, deed, _WORKING, fit=Fit.APT) if robot.state == "paused" else None
        case "dock":
            return Order(service, deed, in_state("docked"), underway=in_state("returning"))
        case "locate":
            return Order(service, deed, None)
    reached = in_state("paused", "idle", "docked")
    return Order(service, deed, reached, fit=Fit.APT if _BUSY(robot) else Fit.IDLE)


def send_robot(request: SendRobot, robot: Entity, _situation: Situation) -> Decision:
    return robot_order(robot, request.command)


def clean_room(request: CleanRoom, vacuum: Entity, situation: Situation) -> Decision:
    where = find_place(request.room, situation) if request.room else here(situation)
    if where is None or len(where.places) != 1 or where.cost > 1 or not vacuum.supports(Vacuum.CLEAN_AREA):
        return None
    (room,) = where.places
    if room.kind is not PlaceKind.AREA or room.id not in vacuum.mapped_areas:
        return None
    reached = None if _WORKING(vacuum) else _WORKING
    return Order("vacuum.clean_area", "clean", reached, {"cleaning_area_id": [room.id]}, room.name)


ACTIONS = (
    DeviceAction("robot.send", SendRobot, tuple(_SERVICES), send_robot),
    DeviceAction("vacuum.clean_room", CleanRoom, ("vacuum",), clean_room),
)
