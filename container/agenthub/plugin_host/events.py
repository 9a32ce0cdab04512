"""Puts the bus's events into the shapes that plugins were promised."""

from collections.abc import Iterator
from datetime import UTC, datetime

from agenthub import plugin
from agenthub.core import bus
from agenthub.core.principal import Origin
from agenthub.core.results import Outcome


def caller_of(origin: Origin) -> plugin.Caller:
    return plugin.Caller(
        user_id=origin.user_id, device_id=origin.device_id, area_id=origin.area_id, language=origin.language
    )


def for_plugins(event: bus.BusEvent) -> Iterator[plugin.Event]:
    caller = caller_of(event.origin)
    match event:
        case bus.TurnEnded(text=text, reply=reply):
            if reply.outcome is Outcome.NOT_UNDERSTOOD:
                yield plugin.NotUnderstood(caller=caller, text=text)
            yield plugin.TurnEnded(
                caller=caller,
                text=text,
                speech=reply.speech,
                outcome=reply.outcome.value,
                conversation_id=reply.conversation_id,
            )
        case bus.CallFinished():
            yield plugin.CallFinished(
                caller=caller,
                action=event.action,
                has_effects=event.has_effects,
                succeeded=event.succeeded,
                entity_ids=tuple(one.entity_id for one in event.targets if one.status.succeeded),
                speech=event.speech,
            )
        case bus.ApprovalWanted(action=action, entity_ids=entity_ids, question=question):
            yield plugin.ApprovalWanted(caller=caller, action=action, entity_ids=entity_ids, question=question)
        case bus.CameDue(kind=kind, name=name, due=due):
            yield plugin.TimerFired(caller=caller, kind=kind, name=name, due=datetime.fromtimestamp(due, UTC))
