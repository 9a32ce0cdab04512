"""Puts the targets that a model chose back into words, so that a cached plan is resolved anew each time."""

from collections.abc import Iterator, Sequence

from agenthub.actions.definition import Hazard, Ready
from agenthub.actions.kinds import kind_of_domain
from agenthub.actions.lookup import Grade
from agenthub.core.plan import Plan, Selector, Step
from agenthub.home.model import Entity
from agenthub.language.cues import Cue
from agenthub.runs.agents.reading import Planned
from agenthub.runs.preparing import Preparer
from agenthub.understanding.routing.checks import Checker
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.rulings import Verdict


def in_words(performed: Sequence[Planned], clues: Clues, run: Preparer) -> tuple[Plan, bool] | None:
    """Give the plan, and whether it holds in every room. There is none if any step cannot be cached."""
    steps, anywhere = list[Step](), True
    for one in performed:
        if not (one.has_effects and one.targets) or one.step.action.startswith("name."):
            return None
        whole = _worded(one.step, one.targets, clues, run)
        for step in [whole] if whole else [_worded(one.step, [entity], clues, run) for entity in one.targets]:
            if step is None or step.target is None:
                return None
            steps.append(step)
            stated = bool(one.step.target and one.step.target.scope != "nearby")
            anywhere &= stated or step.target.scope == "here" or all(_is_pinned(it, clues) for it in one.targets)
    return (tuple(steps), anywhere) if steps else None


def is_sound(plan: Plan, clues: Clues, run: Preparer) -> bool:
    """Tell whether a cached plan would, here and now, run with no question and no objection."""
    return all(
        isinstance(ready := run.prepare(step), Ready)
        and run.routine_targets(step) is not None
        and Checker(clues).check(step, ready.targets) is Verdict.GO
        for step in plan
    )


def _worded(step: Step, targets: Sequence[Entity], clues: Clues, run: Preparer) -> Step | None:
    for selector in _selectors(step, targets, clues):
        worded = step.model_copy(update={"target": selector})
        ready = run.prepare(worded)
        if isinstance(ready, Ready) and {one.id for one in ready.targets} == {one.id for one in targets}:
            return worded if ready.hazard is Hazard.NONE and not ready.needs_code else None
    return None


def _selectors(step: Step, targets: Sequence[Entity], clues: Clues) -> Iterator[Selector]:
    if step.target and not step.target.entity_ids:
        yield step.target
        return
    first = targets[0]
    kind, area = kind_of_domain(first.domain), clues.situation.index.area(first.area_id)
    if not clues.named:
        # "In here" and "the lights" mean the same in any room. What else the model picked may suit this room only.
        means_all = any(word.many for span in clues.kind_spans(first) for word in clues.kinds[span])
        if kind and not clues.places and (Cue.HERE in clues.cues or means_all):
            yield Selector(kind=kind, scope="here", many=True)
        if kind and len(targets) > 1:
            yield from (Selector(kind=kind, place=one.places[0].name, many=True) for one in clues.places.values())
    if len(targets) == 1:
        place = area.name if area else None
        yield from (Selector(name=name, place=place) for name in (first.name, *first.names))


def _is_pinned(entity: Entity, clues: Clues) -> bool:
    """Tell whether the words pick it out wherever they are spoken."""
    if entity.id in clues.named and clues.named[entity.id].whole and len(clues.rivals(entity)) == 1:
        return True
    exact = (where for where in clues.places.values() if where.grade is Grade.EXACT)
    return Cue.HERE not in clues.cues and any(entity.id in where.entity_ids for where in exact)
