"""Who is home, and where the others are."""

from collections.abc import Sequence
from typing import Literal

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Wanted, resolve
from agenthub.core.plan import Selector
from agenthub.core.results import Result
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices.action import DeviceRequest
from agenthub.skills.reading import answer, limited, read_results

_KEYS = {"home": "home", "not_home": "away", "unknown": "unknown", "unavailable": "unknown"}


class ReadPeople(DeviceRequest):
    """Tell who is home, who is away, or where people are. For one named person the answer is yes or no."""

    target: Selector = Selector(kind="person", many=True, scope="everywhere")
    form: Literal["home", "away", "where"] = "where"


class ReadPeopleAction(Action[ReadPeople]):
    name, request_type, has_effects = "people.read", ReadPeople, False

    def prepare(self, request: ReadPeople, situation: Situation) -> Prepared:
        return resolve(request.target, Wanted(domains=("person",), gathers=True), situation)

    async def perform(
        self, request: ReadPeople, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        people = ready.targets
        lost = [one for one in people if _KEYS.get(one.state) == "unknown"]
        fitting = [one for one in people if one not in lost and (one.state == "home") == (request.form == "home")]
        if request.form == "where":
            result = Result(speech=_whereabouts(people, situation))
        elif request.target.name or request.target.entity_ids:
            holds = bool(fitting) if len(people) == 1 and not lost else None
            result = answer(_whereabouts(people, situation), situation, holds=holds)
        elif fitting:
            result = Result(speech=_whereabouts([*fitting, *lost], situation))
        elif lost or situation.index.hidden_in_domain("person") or situation.grant.limits:
            # "Nobody" would speak for people whom the hub cannot see.
            result = Result(speech=_whereabouts(people, situation))
        else:
            result = Result(speech=situation.language.replies.say(f"people.nobody_{request.form}"))
        return result.model_copy(update={"targets": read_results(people)})


def _whereabouts(people: Sequence[Entity], situation: Situation) -> str:
    """Any other state is the name of a zone."""
    replies = situation.language.replies
    groups: dict[tuple[str, str], list[str]] = {}
    for person in people:
        key = (_KEYS[person.state], "") if person.state in _KEYS else ("at", person.state)
        groups.setdefault(key, []).append(person.name)
    sentences = [
        replies.say(f"people.{key}", many=len(names) > 1, names=replies.join(names), place=place)
        for (key, place), names in groups.items()
    ]
    return limited(sentences, situation)


ACTIONS = (ReadPeopleAction(),)
