"""The types of policy, which this API calls plugins, where each is bound, and the state of context compression."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Literal, TypeAlias

from fastapi import Path, Query, Request
from pydantic import Field, JsonValue

from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route
from agenthub.api.manage.memories import MEMORIES
from agenthub.api.manage.replays import OUTCOMES, REPLAYS
from agenthub.api.manage.response_cache import CACHE
from agenthub.api.manage.trials import TRIALS
from agenthub.api.manage.wire import ROOT, manage
from agenthub.api.manage.writing import shown
from agenthub.config.policies import ContextCompression
from agenthub.core.errors import NotFoundError
from agenthub.core.principal import Permission
from agenthub.runs.policies.bindings import POLICY_TYPES, Bindings
from agenthub.runs.policies.compression import RECALL, Recoveries

COMPRESSION = "context_compression"
PROBED_WITH = {
    "response_jailbreak": Permission.CLASSIFY_INVOKE,
    "hallucination": Permission.CLASSIFY_INVOKE,
    "rag": Permission.DATA_READ,
    "tools": Permission.CONFIG_READ,
    "tool_selection": Permission.CONFIG_READ,
}
_UNBOUND = {
    "router_replay": "Every turn is recorded, whatever its profile.",
    "shadow_dispatch": "Recorded turns are previewed against a candidate config, with no effects.",
}
_OPERATED_BELOW = {
    "memory": (MEMORIES,),
    "response_cache": (CACHE,),
    "router_replay": (REPLAYS, OUTCOMES),
    "shadow_dispatch": (TRIALS,),
}
_RESOURCES = {
    "rag": "/storage/vector-stores",
    "memory": MEMORIES,
    "response_cache": f"{CACHE}/stats",
    "router_replay": REPLAYS,
    "shadow_dispatch": TRIALS,
}

Kind: TypeAlias = Annotated[str, Path(alias="type", examples=["system_prompt"])]
Name: TypeAlias = Annotated[str | None, Query(max_length=255)]


class Operation(View):
    kind: Literal["read", "preview", "probe", "mutation"]
    method: str
    path: str
    permission: str | None


class Descriptor(View):
    type: str
    description: str
    schema_url: str | None = Field(description="Null for a type that has nothing to configure")
    bindings_url: str
    resource_url: str | None = Field(description="Where what it works on is kept")
    operations: list[Operation]


class Descriptors(View):
    plugins: list[Descriptor]


class Dependency(View):
    name: str
    available: bool = Field(description="It is configured. Nothing is sent to find out")


class BindingView(View):
    recipe: str
    decision: str = Field(description="An agent, or * for each that has no policy of this type")
    enabled: bool
    reachable: bool
    unreachable_reason: str | None
    dependencies: list[Dependency]
    configuration: JsonValue
    configuration_url: str


class BindingList(View):
    type: str
    runtime_inspected: bool = Field(description="The config that turns use was read")
    bindings: list[BindingView]


class Capabilities(View):
    method: Literal["extractive"] = "extractive"
    unit: Literal["characters"] = "characters"
    targets: list[str] = Field(default=["history", "result"])
    defaults: ContextCompression = ContextCompression()
    recovery_tool: str = RECALL.name
    recovery_scope: Literal["turn"] = "turn"


class Health(View):
    status: Literal["active", "unused", "no_model"]
    active_bindings: int
    recovery_scopes: int = Field(description="Running turns in which something was shortened")


class Stats(View):
    """Since the hub started. No text is kept."""

    requests: int
    compressed_requests: int
    chars_before: int
    chars_after: int
    recoveries: int
    failed_recoveries: int
    invalidated_scopes: int


class RecoveryScope(Body):
    conversation_id: str = Field(min_length=1, max_length=255)
    user_id: str | None = Field(default=None, max_length=255, description="Without one, any owner's")


class Invalidated(View):
    invalidated: int = Field(description="Texts that the running turn's model can no longer read in full")


@dataclass(frozen=True)
class PluginRoutes:
    bindings: Bindings
    recoveries: Recoveries
    previews: Sequence[Route]
    storage: Sequence[Route]
    """Served elsewhere. The descriptors link to them."""

    def routes(self) -> list[Route]:
        return [
            *self._operated(),
            manage("GET", "/plugins", Permission.CONFIG_READ, self.listed),
            manage("GET", "/plugins/{type}", Permission.CONFIG_READ, self.read),
            manage("GET", "/plugins/{type}/bindings", Permission.CONFIG_READ, self.bound),
        ]

    def _operated(self) -> list[Route]:
        invalidate = "/storage/context-recovery/invalidate"
        return [
            *self.previews,
            manage("GET", f"/plugins/{COMPRESSION}/capabilities", Permission.CONFIG_READ, self.capabilities),
            manage("GET", f"/plugins/{COMPRESSION}/health", Permission.CONFIG_READ, self.health),
            manage("GET", f"/observability/plugins/{COMPRESSION}/stats", Permission.METRICS_READ, self.stats),
            manage("POST", invalidate, Permission.DATA_WRITE, self.invalidate, action="context_recovery.invalidate"),
        ]

    async def listed(self) -> Descriptors:
        """List the types of policy."""
        return Descriptors(plugins=[await self.read(kind) for kind in (*POLICY_TYPES, *_UNBOUND)])

    async def read(self, kind: Kind) -> Descriptor:
        """Describe one type of policy."""
        policy = POLICY_TYPES.get(kind := _known(kind))
        return Descriptor(
            type=kind,
            description=str(policy.__doc__) if policy else _UNBOUND[kind],
            schema_url=f"{ROOT}/config/schema?path=profiles.*.policies.*.{kind}" if policy else None,
            bindings_url=f"{ROOT}/plugins/{kind}/bindings",
            resource_url=ROOT + _RESOURCES[kind] if kind in _RESOURCES else None,
            operations=list(self._operations(kind)),
        )

    async def bound(self, kind: Kind, request: Request, recipe: Name = None, decision: Name = None) -> BindingList:
        """List the profiles and agents to which a type of policy is bound."""
        views = [
            BindingView(
                recipe=one.recipe,
                decision=one.decision,
                enabled=one.policy.enabled,
                reachable=one.obstacle is None,
                unreachable_reason=one.obstacle,
                dependencies=[Dependency(name=name, available=there) for name, there in one.dependencies.items()],
                configuration=shown(
                    request,
                    one.policy.model_dump(mode="json"),
                    ("profiles", one.recipe, "policies", one.decision, _known(kind)),
                ),
                configuration_url=f"{ROOT}/config/recipes/{one.recipe}",
            )
            for one in await self.bindings.of(_known(kind), recipe, decision)
        ]
        return BindingList(type=_known(kind), runtime_inspected=True, bindings=views)

    async def capabilities(self) -> Capabilities:
        """Tell what context compression shortens, and how."""
        return Capabilities()

    async def health(self) -> Health:
        """Tell whether any turn can come to have its context compressed."""
        bound = [one for one in await self.bindings.of(COMPRESSION) if one.policy.enabled and not one.obstacle]
        active = [one for one in bound if all(one.dependencies.values())]
        return Health(
            status="active" if active else "no_model" if bound else "unused",
            active_bindings=len(active),
            recovery_scopes=len(self.recoveries.live),
        )

    async def stats(self) -> Stats:
        """Count what context compression has saved."""
        return Stats(**asdict(self.recoveries.tally))

    async def invalidate(self, body: RecoveryScope) -> Invalidated:
        """Drop the full texts that are kept for a conversation's running turn."""
        return Invalidated(invalidated=self.recoveries.invalidate(body.conversation_id, body.user_id))

    def _operations(self, kind: str) -> Iterator[Operation]:
        bindings = f"{ROOT}/plugins/{kind}/bindings"
        yield Operation(kind="read", method="GET", path=bindings, permission=Permission.CONFIG_READ)
        for one in self.storage if kind in _OPERATED_BELOW else ():
            if one.path.removeprefix(ROOT).startswith(_OPERATED_BELOW[kind]):
                use = "read" if one.method == "GET" else "probe" if one.only_reads else "mutation"
                yield Operation(kind=use, method=one.method, path=one.path, permission=one.permission)
        for one in self._operated():
            if f"/{kind}/" in one.path or (kind == COMPRESSION and "/context-recovery/" in one.path):
                sort = "read" if one.method == "GET" else "preview" if one.only_reads else "mutation"
                yield Operation(kind=sort, method=one.method, path=one.path, permission=one.permission)
                if kind in PROBED_WITH:
                    yield Operation(kind="probe", method=one.method, path=one.path, permission=PROBED_WITH[kind])


def _known(kind: str) -> str:
    if (name := kind.strip().lower().replace("-", "_")) not in (*POLICY_TYPES, *_UNBOUND):
        raise NotFoundError(f"There is no such plugin. There are: {', '.join((*POLICY_TYPES, *_UNBOUND))}.")
    return name
