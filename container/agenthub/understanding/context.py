"""What a clause can lean on: the clause or the turn before it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from agenthub.actions.kinds import kind_of_domain
from agenthub.actions.naming import are_many
from agenthub.actions.situation import Situation
from agenthub.core.plan import Recent, Selector, Step
from agenthub.core.text import words
from agenthub.language.cues import Cue, meaning
from agenthub.understanding.clauses import Clause, Phrase
from agenthub.understanding.dials import settings
from agenthub.understanding.intents import Intent
from agenthub.understanding.mentions import Mention

OTHER_DIAL_COST = 1.0
OTHER_WISH_COST = 7.0
_NEVER_REPEATED = ("calendar.add", "calendar.move", "calendar.delete")
"""They cannot be undone, so "no, the work calendar" would change two calendars."""
_NUDGES = meaning("up down little much max min fully")


@dataclass(frozen=True)
class Context:
    step: Step | None = None
    referent: Selector | None = None
    """What "it" means."""
    elliptical: bool = False
    """The speaker has signalled, with "and" or "no", that a target alone stands for a whole command."""
    place: Selector | None = None
    """Where a clause applies that says nothing of its own target."""
    series: Selector | None = None
    """What "them" means, where that is more than "it"."""
    corrects: bool = False
    """The words put the last command right, so a verb alone is for that command's target."""

    @classmethod
    def of(cls, recent: Recent, situation: Situation) -> "Context":
        focus = situation.index.entities(recent.focus)
        is_one = bool(focus) and not are_many(focus, situation)
        series = Selector(entity_ids=recent.series) if recent.series and is_one else None
        return cls(recent.step, Selector(entity_ids=recent.focus) if recent.focus else None, series=series)

    def after(self, step: Step) -> "Context":
        return Context(step, step.target or self.referent, place=self.place)

    def repeated(self, clause: Clause) -> list[Intent]:
        """Give what a clause with no verb of its own takes over: "and the bedroom", "a bit more"."""
        step = self.step
        if step is None or step.target is None or step.action in _NEVER_REPEATED:
            return []
        if not clause.says_what_to_do:
            may_repeat = (self.elliptical or clause.phrase.other) and clause.phrase != Phrase() and not clause.verb_like
            return [Intent(step.action, step.args, Selector(kind=step.target.kind))] if may_repeat else []
        asked = clause.cues - {Cue.LITTLE, Cue.MUCH, Cue.SET}
        steps = {
            key: value for key, value in step.args.items() if key.endswith("_step") and isinstance(value, int | float)
        }
        if clause.value or not steps or asked not in ({Cue.MORE}, {Cue.LESS}):
            return []
        sign = 1 if Cue.MORE in asked else -1
        return [Intent(step.action, step.args | {key: sign * value for key, value in steps.items()})]

    def adjustments(self, clause: Clause) -> list[Intent]:
        """Give the readings of a bare "60" or "a bit brighter" for the last target, its last dial first."""
        step = self.step
        if (
            step is None
            or not (clause.value or clause.cues & _NUDGES)
            # "Cool" alone is no shade of white.
            or (clause.value and clause.value.loose and not (clause.cues or clause.relation or self.corrects))
            or (
                clause.value
                and not self.elliptical
                and not clause.cues
                and clause.value.counted
                and clause.value.unit is None
            )
        ):
            return []
        marked = replace(clause, relation=clause.relation or (None if clause.cues & _NUDGES else Cue.TO))
        return [replace(one, cost=one.cost + (one.action != step.action) * OTHER_DIAL_COST) for one in settings(marked)]

    def alike(self, mention: Mention, phrase: Phrase, situation: Situation) -> Iterator[Mention]:
        """Fill in the kind of thing that was last spoken of: "the one in the bedroom", "the other one"."""
        said, last = mention.selector, self.step.target if self.step else None
        focus = situation.index.entities(self.referent.entity_ids if self.referent else ())
        if last is None:
            return
        name = last.name or (focus[0].name if len(focus) == 1 and not last.kind else None)
        called = situation.language.vocabulary.head_kinds(words(name or ""))
        kind = (
            last.kind
            or next((word.kind for word in called), None)
            or (kind_of_domain(focus[0].domain) if focus else None)
        )
        if phrase.other:
            yield from _others(said, name, kind, (focus and focus[0].area_id) or None, self.referent, situation)
        elif said.name:
            yield replace(mention, selector=said.model_copy(update={"kind": said.kind or kind}))
        elif said.place or said.scope != "nearby":
            if name:
                yield replace(mention, selector=said.model_copy(update={"name": name, "many": last.many}))
            if kind:
                yield replace(mention, selector=said.model_copy(update={"kind": kind, "many": last.many}))


def _others(
    said: Selector,
    name: str | None,
    kind: str | None,
    area_id: str | None,
    taken: Selector | None,
    situation: Situation,
) -> Iterator[Mention]:
    """Look among its namesakes, then its twins (the right lamp for the left), then its kind in the same room."""
    if taken is None:
        return
    area, rooms = situation.index.area(area_id), situation.language.vocabulary.rooms
    twin = " ".join(word for word in words(name or "") if word not in rooms and not word.isdigit())
    wishes = [Selector(name=name), Selector(name=twin)] if name and twin else []
    wishes += [Selector(kind=kind, place=area.name if area else None), Selector(kind=kind)] if kind else []
    for rank, wish in enumerate([said] if said.name or said.kind else wishes):
        yield Mention(wish.model_copy(update={"without": (taken,), "tentative": True}), OTHER_WISH_COST * rank)
