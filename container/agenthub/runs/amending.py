"""Reads the arguments that somebody edited before they approved a call."""

from dataclasses import dataclass

from pydantic import JsonValue

from agenthub.actions.definition import Ready, Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.core.errors import InvalidInputError
from agenthub.core.plan import DEFER, UNDO, WATCH, Pause
from agenthub.runs.agents.tools import BadCallError, step_of
from agenthub.understanding.turn import Answered


@dataclass(frozen=True, slots=True, kw_only=True)
class Amended(Answered):
    leave: Pause
    """What is approved. If the call turns out to be anything else, the door asks again."""


def amended(pause: Pause, arguments: dict[str, JsonValue], registry: Registry, situation: Situation) -> Amended:
    """New values for the targets that were shown are approved by whoever wrote them. A new target is asked about."""
    action = registry.get(pause.step.action)
    # These hold other calls, of which the question showed only a summary.
    if action is None or action.name in (DEFER, WATCH, UNDO):
        raise _refusal("this call can be allowed or denied, but not edited")
    try:
        given = step_of(action, arguments, situation)
    except BadCallError as error:
        raise _refusal(str(error).partition(" Use ")[0]) from error
    if given.action != action.name:
        raise _refusal("a time cannot be added here")
    step = pause.step.model_copy(update={"target": given.target, "args": given.args, "phrasing": None})
    proposal = registry.propose(step, situation)
    if isinstance(ready := proposal.prepared, Refused):
        raise _refusal(ready.speech)
    if isinstance(ready, Ready) and set(ids := tuple(one.id for one in ready.targets)) <= set(pause.entity_ids):
        wording = action.describe(proposal.request, ready, situation)
        pause = pause.model_copy(update={"entity_ids": ids, "wording": wording})
    return Amended(step, approves=True, leave=pause)


def _refusal(reason: str) -> InvalidInputError:
    return InvalidInputError(f"approvedArgs: {reason}", case="invalid_approved_args")
