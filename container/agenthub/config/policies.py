"""Policies: how a profile changes what one agent's model is asked, and what is made of its answer."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from agenthub.config.models import LARGEST, ReasoningEffort
from agenthub.core.plan import Model

MOST_HEADERS = 20
_OWN_HEADERS = frozenset(
    {"host", "connection", "upgrade", "te", "trailer", "transfer-encoding", "authorization", "x-api-key", "api-key"}
)


def _not_the_hubs(name: str) -> str:
    if name.lower() in _OWN_HEADERS or name.lower().startswith(("content-", "proxy-")):
        raise ValueError(f"{name} is set by the hub, or holds the provider's key")
    return name


HeaderName = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=100, pattern=r"^\s*[A-Za-z0-9_-]+\s*$"),
    AfterValidator(_not_the_hubs),
]
HeaderValue = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000, pattern="^[ -~]*$")
]
ActionName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
GuardAction = Literal["note", "warn", "block"]


class Policy(Model):
    enabled: bool = Field(default=True, description="Off for one agent, it also lifts the policy for all agents")


class SystemPrompt(Policy):
    """Adds to the agent's instructions, or takes their place. The hub's own rules always stay."""

    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]
    mode: Literal["append", "replace"] = "append"


class RequestParams(Policy):
    """Sets, caps or leaves out the parameters of a request to a model."""

    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=16, le=LARGEST)
    reasoning_effort: ReasoningEffort | None = None
    max_tokens_limit: int | None = Field(default=None, ge=16, le=LARGEST, description="Binds written answers too")
    blocked: tuple[Literal["temperature", "max_tokens", "reasoning_effort"], ...] = Field(
        default=(), description="Not sent at all, for a server that refuses them"
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for name in self.blocked:
            if getattr(self, name) is not None or (name == "max_tokens" and self.max_tokens_limit):
                raise ValueError(f"{name} cannot be both left out and set")
        return self


class HeaderMutation(Policy):
    """Changes the extra headers that go to the provider: first `delete`, then `update`, then `add`."""

    delete: tuple[HeaderName, ...] = Field(default=(), max_length=MOST_HEADERS)
    update: dict[HeaderName, HeaderValue] = Field(
        default_factory=dict, max_length=MOST_HEADERS, description="Set, in place of any value"
    )
    add: dict[HeaderName, HeaderValue] = Field(
        default_factory=dict, max_length=MOST_HEADERS, description="Put behind any value"
    )


class FastResponse(Policy):
    """Gives a fixed reply. No model is asked, and nothing is done."""

    message: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


class Tools(Policy):
    """Limits the actions that a model is offered and may call."""

    allow: tuple[ActionName, ...] | None = Field(default=None, description="Null allows all that the agent has")
    block: tuple[ActionName, ...] = ()


class ToolSelection(Policy):
    """Offers a model only the few actions that fit the sentence best."""

    top_k: int = Field(default=3, ge=1, le=50)
    method: Literal["words", "meaning"] = Field(default="words", description="Without embeddings it goes by words")


class Rag(Policy):
    """Shows a model passages from these documents, in place of the household's usual ones."""

    vector_store_ids: tuple[str, ...] = Field(min_length=1, max_length=20)
    top_k: int = Field(default=3, ge=1, le=20)
    least_score: float = Field(default=0.4, ge=0, le=1)
    max_chars: int = Field(default=4000, ge=100, le=100_000, description="Of all passages together")


class ContextCompression(Policy):
    """Shortens earlier turns and long results to the sentences that bear on the request."""

    history_chars: int = Field(default=1200, ge=0, le=LARGEST, description="For all earlier turns together")
    result_chars: int = Field(default=1500, ge=100, le=LARGEST, description="For each result of a tool")
    recovery: bool = Field(default=True, description="The model may ask for the whole of what was shortened")


class ResponseJailbreak(Policy):
    """Looks for injected instructions in a model's answer, by rules."""

    action: GuardAction = "block"
    personal_data: bool = Field(default=False, description="Also look for addresses, card numbers and the like")


class Hallucination(Policy):
    """Looks for deeds and figures in a model's answer that nothing in the turn bears out, by rules."""

    action: GuardAction = "warn"


class Memory(Policy):
    """Switched off, it keeps what the household has asked the hub to remember from a model."""


class ResponseCache(Policy):
    """Switched off for any agent, it keeps all of the profile's turns away from the caches."""


class Policies(Model):
    system_prompt: SystemPrompt | None = None
    request_params: RequestParams | None = None
    header_mutation: HeaderMutation | None = None
    fast_response: FastResponse | None = None
    tools: Tools | None = None
    tool_selection: ToolSelection | None = None
    rag: Rag | None = None
    context_compression: ContextCompression | None = None
    response_jailbreak: ResponseJailbreak | None = None
    hallucination: Hallucination | None = None
    memory: Memory | None = None
    response_cache: ResponseCache | None = None

    def over(self, other: "Policies") -> "Policies":
        """Fill in from the other the types that are not bound here."""
        return other.model_copy(update={name: one for name, one in self if one is not None})

    @property
    def in_force(self) -> "Policies":
        """Leave out what is switched off. For memories and the caches, being off is the policy."""
        off = (name for name, one in self if one and one.enabled == isinstance(one, Memory | ResponseCache))
        return self.model_copy(update=dict.fromkeys(off))

    @property
    def steers(self) -> bool:
        """Whether a plan that was made without them could differ from one made with them."""
        own = self.in_force
        return any((own.system_prompt, own.fast_response, own.tools, own.tool_selection, own.rag, own.response_cache))


NO_POLICIES = Policies()
