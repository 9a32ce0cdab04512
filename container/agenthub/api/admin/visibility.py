"""What each agent sees: its rules, and the map from domains and device classes to agents."""

from collections import Counter
from typing import Annotated

from pydantic import StringConstraints

from agenthub.actions.grants import Scope
from agenthub.actions.visibility import classed, sees_class, shown_rules, with_class, with_domain
from agenthub.api.admin.wire import Body, Done, View, admin, home_of
from agenthub.api.catalogue import Route
from agenthub.config.agents import Agent
from agenthub.config.limits import VisibilityRule
from agenthub.core.pacing import paced
from agenthub.home.link import HomeLink
from agenthub.runs.direct.agents import AgentEditor

Id = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[\w-]+$", max_length=100)]


class RuleList(Body):
    rules: list[VisibilityRule]


class RulesSaved(View):
    agent_id: str
    rules_count: int


class Seen(View):
    domains: list[str]
    excluded_domains: list[str]
    device_classes: list[str]
    excluded_device_classes: list[str]
    areas: list[str]
    excluded_areas: list[str]
    entities: list[str]
    has_rules: bool


class Summary(View):
    summary: dict[str, Seen]


class DomainRow(View):
    domain: str
    entity_count: int
    agents: list[str]


class ClassRow(View):
    device_class: str
    entity_count: int
    agents: list[str]


class DomainMap(View):
    domains: list[DomainRow]
    device_classes: list[ClassRow]
    device_class_agents: dict[str, list[str]]
    all_agents: list[str]


class DomainAgents(Body):
    domain: Id
    agent_ids: list[Id]


class ClassAgents(Body):
    device_class: Id
    agent_ids: list[Id]


class DomainSaved(Done):
    domain: str
    agents: list[str]


class ClassSaved(Done):
    device_class: str
    agents: list[str]


def visibility_routes(editor: AgentEditor, link: HomeLink) -> list[Route]:
    async def get_rules(agent_id: str) -> tuple[VisibilityRule, ...]:
        """An agent's rules."""
        return shown_rules(editor.agent(agent_id))

    async def put_rules(agent_id: str, body: RuleList) -> RulesSaved:
        """Replace an agent's rules. A built-in agent keeps its own domains unless a rule includes one."""
        agent = await editor.change(agent_id, {"visibility": body.rules})
        return RulesSaved(agent_id=agent.id, rules_count=len(agent.visibility))

    async def summary() -> Summary:
        """The rules in force for each agent, its built-in domains included."""
        return Summary(summary={key: _seen(agent) for key, agent in editor.agents.items()})

    async def get_map() -> DomainMap:
        """Which agents see each domain and device class that has exposed entities."""
        home, agents = await home_of(link), editor.agents
        scopes = {key: Scope(agent.limits) for key, agent in agents.items()}
        exposed = Counter([entity.domain async for entity in paced(home.exposed())])
        domains = [
            DomainRow(
                domain=one, entity_count=count, agents=[key for key in agents if scopes[key].passes("domain", one)]
            )
            for one, count in sorted(exposed.items())
        ]
        by_class: dict[str, Counter[str]] = {}
        async for entity in paced(classed(home)):
            if entity.device_class:
                by_class.setdefault(entity.device_class, Counter())[entity.domain] += 1
        classes = [
            ClassRow(
                device_class=one,
                entity_count=counts.total(),
                agents=[key for key in agents if sees_class(agents[key], one, counts)],
            )
            for one, counts in sorted(by_class.items())
        ]
        by_name = {row.device_class: row.agents for row in classes}
        return DomainMap(domains=domains, device_classes=classes, device_class_agents=by_name, all_agents=[*agents])

    async def put_domain(body: DomainAgents) -> DomainSaved:
        """Let exactly these agents see one domain."""
        home = await home_of(link)
        await editor.share(body.agent_ids, lambda agent, wanted: with_domain(agent, body.domain, home, wanted=wanted))
        return DomainSaved(domain=body.domain, agents=body.agent_ids)

    async def put_class(body: ClassAgents) -> ClassSaved:
        """Let exactly these agents see one class of sensors, covers or numbers."""
        home, name = await home_of(link), body.device_class
        await editor.share(body.agent_ids, lambda agent, wanted: with_class(agent, name, home, wanted=wanted))
        return ClassSaved(device_class=name, agents=body.agent_ids)

    return [
        admin("GET", "/entity-visibility/{agent_id}", get_rules),
        admin("PUT", "/entity-visibility/{agent_id}", put_rules),
        admin("GET", "/agents/visibility-summary", summary),
        admin("GET", "/domain-agent-map", get_map),
        admin("PUT", "/domain-agent-map", put_domain),
        admin("PUT", "/domain-agent-map/device-class", put_class),
    ]


def _seen(agent: Agent) -> Seen:
    rules = agent.limits.visibility

    def values(rule_type: str) -> list[str]:
        return sorted({rule.rule_value for rule in rules if rule.rule_type == rule_type})

    return Seen(
        domains=values("domain_include"),
        excluded_domains=values("domain_exclude"),
        device_classes=values("device_class_include"),
        excluded_device_classes=values("device_class_exclude"),
        areas=values("area_include"),
        excluded_areas=values("area_exclude"),
        entities=values("entity_include"),
        has_rules=bool(rules),
    )
