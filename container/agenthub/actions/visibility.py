"""Works out the visibility rules that give an agent a domain or a device class, or take one from it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from agenthub.actions.grants import BOUND_BY_CLASS_INCLUDES, Scope
from agenthub.actions.places import rooms_called
from agenthub.config.agents import Agent
from agenthub.config.limits import VisibilityRule
from agenthub.core.errors import InvalidInputError
from agenthub.home.index import HomeIndex
from agenthub.home.model import Entity

Rules = tuple[VisibilityRule, ...]


def shown_rules(agent: Agent) -> Rules:
    """Give an agent's rules, or until it has some, those that stand for its built-in domains."""
    return agent.visibility or _rules("domain_include", agent.domains)


def tidied(rules: Sequence[VisibilityRule], index: HomeIndex | None) -> Rules:
    """Take a room's name for its id, and refuse what could never match."""
    return tuple(dict.fromkeys(_tidied(rule, index) for rule in rules))


def with_domain(agent: Agent, domain: str, home: HomeIndex, *, wanted: bool) -> Rules:
    """Change whether it sees this one domain, and nothing else."""
    if Scope(agent.limits).passes("domain", domain) == wanted:
        return agent.visibility
    (include,), (exclude,) = _rules("domain_include", [domain]), _rules("domain_exclude", [domain])
    included = _values(agent.limits.visibility, "domain_include")
    rules = tuple(dict.fromkeys((*_rules("domain_include", included), *agent.visibility)))
    if not wanted:
        # Without its last include it would see other domains again.
        return _without(rules, include) if len(included) > 1 else (*rules, exclude)
    rules = _without(rules, exclude)
    if not included and not Scope(_ruled(agent, rules).limits).passes("domain", domain):
        # The general agent has whatever is left over, which only a list can widen.
        scope = Scope(agent.limits)
        included = sorted(one for one in {entity.domain for entity in home.everything()} if scope.passes("domain", one))
        return (*rules, *_rules("domain_include", [*included, domain]))
    return tuple(dict.fromkeys((*rules, include))) if included else rules


def classed(home: HomeIndex) -> Iterator[Entity]:
    """Give the exposed entities that a rule on a device class can bring in."""
    return (entity for domain in BOUND_BY_CLASS_INCLUDES for entity in home.entities(sorted(home.in_domain(domain))))


def sees_class(agent: Agent, device_class: str, domains: Iterable[str]) -> bool:
    scope = Scope(agent.limits)
    return scope.passes("device_class", device_class) and any(scope.passes("domain", one) for one in domains)


def with_class(agent: Agent, device_class: str, home: HomeIndex, *, wanted: bool) -> Rules:
    """Change whether it sees this one class of sensors, covers or numbers, and keep the others as they are."""
    domains = sorted({entity.domain for entity in classed(home) if entity.device_class == device_class})
    if not domains:
        raise InvalidInputError("device_class: no exposed sensor, cover or number has it")
    if sees_class(agent, device_class, domains) == wanted:
        return agent.visibility
    (exclude,) = _rules("device_class_exclude", [device_class])
    if not wanted:
        return (*agent.visibility, exclude)
    seen = list(filter(Scope(agent.limits).sees, classed(home)))
    changed = _ruled(agent, _without(agent.visibility, exclude))
    if sees_class(changed, device_class, domains):
        return changed.visibility
    for domain in domains:
        changed = _ruled(changed, with_domain(changed, domain, home, wanted=True))
    classes = _rules("device_class_include", [*(one.device_class for one in seen if one.device_class), device_class])
    unclassed = _rules("entity_include", [one.id for one in seen if not one.device_class])
    return tuple(dict.fromkeys((*changed.visibility, *classes, *unclassed)))


def _tidied(rule: VisibilityRule, index: HomeIndex | None) -> VisibilityRule:
    value = rule.rule_value
    if rule.rule_type.startswith("area_") and index is not None and not index.area(value):
        rooms = rooms_called(value, index)
        if len(rooms) == 1:
            return rule.model_copy(update={"rule_value": rooms[0].id})
        if rule.rule_type == "area_exclude":
            raise InvalidInputError(f"rule_value: no one room is called {value!r}, so nothing would be hidden")
    if not rule.rule_type.startswith(("area_", "entity_")) and index is not None:
        _refuse_plural(rule, index)
    if not re.fullmatch(r"\w+\.\w+" if rule.rule_type == "entity_include" else r"\w+", value):
        raise InvalidInputError(f"rule_value: {value!r} is no {rule.rule_type.rpartition('_')[0].replace('_', ' ')} id")
    return rule


def _refuse_plural(rule: VisibilityRule, index: HomeIndex) -> None:
    """A rule may name what the home does not have yet, but one against "locks" would seem to hide them, and not."""
    value, of_domain = rule.rule_value, rule.rule_type.startswith("domain_")
    known = {one.domain if of_domain else one.device_class for one in index.everything()}
    for singular in (value.removesuffix("s"), value.removesuffix("es"), re.sub("ies$", "y", value)):
        if singular in known and value not in known:
            raise InvalidInputError(f"rule_value: {value!r} would match nothing. Home Assistant calls it {singular!r}")


def _rules(rule_type: str, values: Iterable[str]) -> Rules:
    return tuple(VisibilityRule.model_validate({"rule_type": rule_type, "rule_value": value}) for value in values)


def _values(rules: Rules, rule_type: str) -> list[str]:
    return list(dict.fromkeys(rule.rule_value for rule in rules if rule.rule_type == rule_type))


def _without(rules: Rules, unwanted: VisibilityRule) -> Rules:
    return tuple(rule for rule in rules if rule != unwanted)


def _ruled(agent: Agent, rules: Rules) -> Agent:
    return agent.model_copy(update={"visibility": rules})
