"""Risk belongs to the resolved call: a blind and a garage door share an action."""

from collections.abc import Iterable

from agenthub.actions.definition import Certainty, Hazard, Ready
from agenthub.actions.kinds import SECURING_DOMAINS
from agenthub.actions.situation import Situation
from agenthub.config.document import RiskConfig
from agenthub.core.plan import Chooser
from agenthub.home.model import OPAQUE_DOMAINS, Entity


def hazard_of(changes: Iterable[tuple[Entity, bool]], situation: Situation) -> Hazard:
    """Judge changes, each an entity and whether the change only closes, locks or arms it."""
    config, found = situation.config.risk, Hazard.NONE
    for target, secures in changes:
        for entity in situation.index.expand(target):
            if entity.id in config.risky_entities:
                return Hazard.RISKY
            if entity.id in config.safe_entities and entity.domain in OPAQUE_DOMAINS:
                continue
            if not secures and (entity.domain in SECURING_DOMAINS or situation.kinds.is_entrance(entity)):
                return Hazard.RISKY
            if entity.domain in OPAQUE_DOMAINS:
                found = Hazard.OPAQUE
    return found


def is_barred(ready: Ready, situation: Situation) -> bool:
    """No setting and no approval lifts this. What takes a code is barred too, or codes could be guessed from afar."""
    return situation.origin.remote and (ready.hazard is not Hazard.NONE or ready.needs_code)


def needs_approval(ready: Ready, chooser: Chooser, config: RiskConfig) -> bool:
    risky = ready.hazard is Hazard.RISKY or (ready.hazard is Hazard.OPAQUE and chooser in (Chooser.MODEL, Chooser.MCP))
    if not risky or config.confirm == "never":
        return False
    return config.confirm == "always" or chooser is not Chooser.PERSON or ready.certainty is not Certainty.UNMISTAKABLE
