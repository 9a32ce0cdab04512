"""Shows a paused call as a tool with arguments, in the form that a model gives them."""

from agenthub.chat.records import Data
from agenthub.core.plan import CLIENT_ACTIONS, Pause, PauseKind


def tool_of(pause: Pause) -> str:
    return pause.step.action.removeprefix(CLIENT_ACTIONS)


def arguments_shown(pause: Pause) -> Data:
    is_resolved = pause.step.target and pause.entity_ids and pause.kind in (PauseKind.APPROVAL, PauseKind.CODE)
    devices: Data = {"devices": [*pause.entity_ids]} if is_resolved else {}
    return devices | pause.step.args


def question_of(pause: Pause) -> str:
    return pause.question or pause.kind
