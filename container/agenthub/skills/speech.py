"""Builds speech from results, so that it cannot claim what was not done."""

from collections.abc import Sequence

from agenthub.actions.naming import are_many, name_all
from agenthub.actions.situation import Situation
from agenthub.core.results import Result, Status, TargetResult
from agenthub.home.model import Entity


def report(results: Sequence[tuple[Entity, TargetResult]], situation: Situation, *, gave_code: bool = False) -> Result:
    """Say one sentence for each thing that happened, successes first."""
    changed = {(result.deed, result.value) for _, result in results if result.status is Status.DONE}
    groups: dict[tuple[Status, str, str], list[Entity]] = {}
    for entity, result in sorted(results, key=lambda pair: list(Status).index(pair[1].status)):
        if result.status is Status.ALREADY and (result.deed, result.value) in changed:
            continue
        bare = result.status in (Status.UNAVAILABLE, Status.UNSUPPORTED, Status.DENIED)
        groups.setdefault((result.status, *(("", "") if bare else (result.deed, result.value))), []).append(entity)
    sentences = [_sentence(*key, entities, situation) for key, entities in groups.items()]
    if gave_code and any(status in (Status.FAILED, Status.UNCONFIRMED) for status, _, _ in groups):
        sentences.append(situation.language.replies.say("statuses.check_code"))
    return Result(targets=tuple(result for _, result in results), speech=" ".join(sentences))


def todo(deed: str, value: str, names: str, situation: Situation) -> str:
    return situation.language.replies.say(f"deeds.{deed}.todo", names=names, value=value)


def _sentence(status: Status, deed: str, value: str, entities: Sequence[Entity], situation: Situation) -> str:
    replies, names = situation.language.replies, name_all(entities, situation)
    key = next(key for key in (f"deeds.{deed}.{status}", f"statuses.{status}", f"deeds.{deed}.done") if key in replies)
    wanted = todo(deed, value, names, situation) if deed else ""
    return replies.say(key, many=are_many(entities, situation), names=names, value=value, todo=wanted)
