"""What stands from earlier turns of a chat: effects that are not to be repeated, and approvals that are remembered."""

import json
from collections.abc import Sequence

from agenthub.actions.definition import Certainty, Hazard, Ready
from agenthub.actions.kinds import SECURING_DOMAINS
from agenthub.actions.situation import Situation
from agenthub.config.agents import OUTSIDE_ACTIONS
from agenthub.core.plan import Deed, Step
from agenthub.core.text import words
from agenthub.understanding.answers import settled_on


def left_to_do(step: Step, ready: Ready, done: Sequence[Deed]) -> Step | None:
    """Give the step for those of its targets that it has not been taken for, or None if nothing is left."""
    if step.action == "list.add" and (fewer := _not_yet_added(step, ready, done)) is not step:
        return fewer
    same = [one for one in done if (one.action, one.args) == (step.action, step.args)]
    spent = {key for one in same for key in one.entity_ids}
    left = tuple(one.id for one in ready.targets if one.id not in spent)
    if not same or (left and len(left) == len(ready.targets)):
        return step
    if not left or step.target is None or step.target.entity_ids == left:
        return None
    # Ids would make a guess pass for certain.
    is_risky_guess = ready.certainty is Certainty.GUESS and ready.hazard is not Hazard.NONE
    unsure = step.unsure or is_risky_guess or ready.certainty is Certainty.DOUBTFUL
    return settled_on(step, left).model_copy(update={"unsure": unsure})


def _not_yet_added(step: Step, ready: Ready, done: Sequence[Deed]) -> Step | None:
    """Each item is an effect of its own: "milk" edited to "milk and eggs" adds the eggs."""
    lists = {one.id for one in ready.targets}
    earlier = [one for one in done if one.action == step.action and lists <= set(one.entity_ids)]
    added = {words(item) for one in earlier for item in _items(one)}
    left = [item for item in _items(step) if words(item) not in added]
    if left == _items(step):
        return step
    return step.model_copy(update={"args": step.args | {"items": left}}) if left else None


def _items(call: Step | Deed) -> list[str]:
    return [*map(str, items)] if isinstance(items := call.args.get("items"), list) else []


def binding_of(step: Step, ready: Ready, wording: str, situation: Situation) -> str | None:
    """A remembered approval is for one deed on the same targets or, for an outside tool, for any use of that tool.

    It answers "is this allowed?", and never "is this what you meant?".
    """
    reached = {one.id: one.domain for target in ready.targets for one in situation.index.expand(target)}
    if ready.hazard is Hazard.NONE or step.unsure or ready.certainty is Certainty.DOUBTFUL:
        return None
    if any(domain in SECURING_DOMAINS for domain in reached.values()):
        return None
    if not reached:
        return "" if step.action.startswith(OUTSIDE_ACTIONS) else None
    return json.dumps([wording, *sorted(reached)])
