"""A grant: what is left of the home once exposure and every limit have had their say."""

from collections.abc import Sequence
from dataclasses import dataclass

from agenthub.config.document import GrantsConfig, Limits, VisibilityRule
from agenthub.core.principal import Principal
from agenthub.home.model import Entity

_BOUND_BY_CLASS_INCLUDES = ("sensor", "binary_sensor", "cover", "number")


@dataclass(frozen=True)
class Grant:
    limits: tuple[Limits, ...] = ()

    def allows_action(self, action: str) -> bool:
        return all(limit.actions is None or action in limit.actions for limit in self.limits)

    def allows(self, entity: Entity) -> bool:
        return entity.exposed and all(_visible(entity, limit.visibility) for limit in self.limits)


def grant_for(principal: Principal, config: GrantsConfig) -> Grant:
    limits = config.users.get(principal.user_id or ""), config.devices.get(principal.device_id or "")
    return Grant(tuple(filter(None, limits)))


def _visible(entity: Entity, rules: Sequence[VisibilityRule]) -> bool:
    """An entity must pass each type of rule that is present, unless it is included by id."""
    values: dict[str, set[str]] = {}
    for rule in rules:
        values.setdefault(rule.rule_type, set()).add(rule.rule_value)
    if entity.id in values.get("entity_include", ()):
        return True
    if entity.domain not in _BOUND_BY_CLASS_INCLUDES:
        values.pop("device_class_include", None)
    own = {"domain": entity.domain, "area": entity.area_id, "device_class": entity.device_class}
    return all(
        value in values.get(f"{facet}_include", (value,)) and value not in values.get(f"{facet}_exclude", ())
        for facet, value in own.items()
    )
