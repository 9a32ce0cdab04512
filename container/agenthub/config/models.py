"""The config sections for models, and for what is built on them."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from agenthub.core.plan import Model

LARGEST = 10**9
"""For a number that has no natural limit. A far larger one would overflow a date or a float."""


def _base_address(address: str) -> str:
    address = address.strip().rstrip("/")
    parts = urlsplit(address := address if "://" in address else f"http://{address}")
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in address or parts.username:
        raise ValueError("must be an address such as http://localhost:11434, with no password in it")
    if parts.port == 0:
        raise ValueError("the port must be 1 to 65535")
    return address


def _no_address(name: str) -> str:
    """For some providers litellm would send the key there, whatever `api_base` says of where the model is."""
    if "://" in name:
        raise ValueError("must be a model's name. A server's address is its provider's api_base")
    return name


BaseAddress = Annotated[str, AfterValidator(_base_address)]
ModelName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(_no_address)]
Slug = Annotated[str, StringConstraints(pattern=r"^[a-z0-9_-]{1,63}$")]
ReasoningEffort = Literal["none", "minimal", "low", "medium", "high"]


class ProviderConfig(Model):
    name: str | None = Field(default=None, max_length=64, description="What you call a server of your own")
    api_base: BaseAddress | None = None
    key_secret: str | None = Field(default=None, description="The name of the secret that holds its API key")
    header_secrets: dict[str, str] = Field(default_factory=dict, description="Extra headers, and their secrets' names")

    @property
    def secret_names(self) -> list[str]:
        return [*filter(None, [self.key_secret]), *self.header_secrets.values()]


class ModelsConfig(Model):
    default: ModelName | None = Field(default=None, description="For agents that name none; as litellm names it")
    fallbacks: tuple[ModelName, ...] = Field(default=(), description="Tried in order when a model fails")
    with_images: tuple[ModelName, ...] = Field(default=(), description="Models of your own that take pictures")
    in_the_cloud: tuple[ModelName, ...] = Field(
        default=(), description="Models that a server in the house only passes on to one outside"
    )
    providers: dict[Slug, ProviderConfig] = Field(default_factory=dict, description="By the prefix of a model's name")
    deadline_s: float = Field(default=25, gt=0, le=LARGEST, description="For all that models do in one turn")
    agent_timeout_s: float = Field(default=15, gt=0, le=LARGEST, description="For one answer, unless the agent says")
    agent_iterations: int = Field(default=4, ge=1, le=20, description="Answers in one turn, unless the agent says")
    cooldown_s: float = Field(default=30, ge=0, le=LARGEST, description="How long a model that is down is left alone")
    local_only: bool = Field(default=False, description="Keep every turn away from models")
    history_turns: int = Field(default=3, ge=0, le=50, description="How many earlier turns a model sees")
    trust_other_languages: bool = Field(
        default=False, description="Let a model act without asking, in a language whose sentences the hub cannot check"
    )


class EmbeddingsConfig(Model):
    source: Literal["off", "local", "provider"] = Field(default="off", description="Where sentence vectors come from")
    local_model: ModelName = Field(
        default="Xenova/all-MiniLM-L6-v2", description="A Hugging Face repository or a folder, with an ONNX model"
    )
    provider_model: ModelName | None = Field(default=None, description="As litellm names it")

    @model_validator(mode="after")
    def _names_its_model(self) -> Self:
        if self.source == "provider" and not self.provider_model:
            raise ValueError("set provider_model too")
        return self


class TierConfig(Model):
    enabled: bool = Field(default=True, description="Keep and use entries of this cache")
    max_entries: int = Field(
        default=5000, ge=1, le=100_000, description="Beyond this the least recently used entry goes"
    )


class ValidatorConfig(Model):
    enabled: bool = Field(default=True, description="Have a model judge the cached plans")
    interval_minutes: float = Field(default=60, gt=0, le=LARGEST, description="How often plans are judged")
    model: ModelName | None = Field(default=None, description="The judge; empty takes the default model")
    batch_size: int = Field(default=10, ge=1, le=50, description="How many plans are judged at a time")
    temperature: float = Field(default=0, ge=0, le=2, description="How freely the judge answers")
    max_tokens: int = Field(default=1024, ge=16, le=LARGEST, description="For the judge's answer, with its reasoning")
    reasoning_effort: Literal["auto", ReasoningEffort] = Field(default="auto", description="How much the judge reasons")


class CacheConfig(Model):
    enabled: bool = Field(default=True, description="Off, neither cache is used or filled")
    routing: TierConfig = TierConfig()
    action: TierConfig = TierConfig()
    validator: ValidatorConfig = ValidatorConfig()


class RewriteConfig(Model):
    enabled: bool = Field(default=False, description="Let a model rephrase template replies in the personality")
    model: ModelName | None = Field(default=None, description="The model that rephrases; empty takes the default")
    temperature: float = Field(default=0.8, ge=0, le=2, description="How freely it rephrases")
    timeout_s: float = Field(default=2, gt=0, le=LARGEST, description="After this the plain reply is spoken")


class FillerConfig(Model):
    enabled: bool = Field(default=True, description="Say a few words while a model is slow")
    threshold_ms: float = Field(
        default=1500, ge=0, le=LARGEST, description="How long a model may be silent before a filler"
    )


class PersonalityConfig(Model):
    preset: Literal["plain", "butler", "friend", "dry", "captain"] = Field(
        default="plain", description="The assistant's manner"
    )
    prompt: str = Field(default="", max_length=4000, description="Your own personality, in place of the preset")
    rewrite: RewriteConfig = RewriteConfig()
    filler: FillerConfig = FillerConfig()


class McpServerConfig(Model):
    transport: Literal["stdio", "http", "sse"]
    command_or_url: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    env_secrets: dict[str, str] = Field(default_factory=dict, description="Variables, and their secrets' names")
    header_secrets: dict[str, str] = Field(default_factory=dict, description="Headers, and their secrets' names")
    timeout_s: float = Field(default=10, gt=0, le=LARGEST, description="For one use of a tool")
    enabled: bool = True
    safe_tools: tuple[str, ...] = Field(default=(), description="Tools that a model may use without asking")

    @property
    def secret_names(self) -> list[str]:
        return [*self.env_secrets.values(), *self.header_secrets.values()]


class WebConfig(Model):
    """Each of these sends a model's search words out of the house."""

    search: bool = Field(default=False, description="Let a model search the web")
    search_url: BaseAddress | None = Field(default=None, description="A SearXNG server; DuckDuckGo if there is none")
    wikipedia: bool = Field(default=False, description="Let a model search Wikipedia")
    wikipedia_url: BaseAddress | None = Field(default=None, description="By default that of the turn's language")


class MemoryConfig(Model):
    enabled: bool = Field(default=True, description="Remember what people ask the hub to remember")
    max_matches: int = Field(default=3, ge=0, le=20, description="How many memories a model is shown")
