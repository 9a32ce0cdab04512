"""The config document. It holds references to secrets, never secrets or run-time data."""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationError

from agenthub.config.agents import AgentId, AgentSettings
from agenthub.config.briefing import BriefingConfig
from agenthub.config.budget import BudgetConfig
from agenthub.config.calendars import CalendarsConfig
from agenthub.config.chat import ChatConfig
from agenthub.config.delivery import DeliveryConfig
from agenthub.config.diagnostics import DiagnosticsConfig
from agenthub.config.files import FilesConfig
from agenthub.config.knowledge import KnowledgeBases
from agenthub.config.limits import EntityId, Limits
from agenthub.config.matching import Weights
from agenthub.config.models import (
    LARGEST,
    CacheConfig,
    EmbeddingsConfig,
    McpServerConfig,
    MemoryConfig,
    ModelsConfig,
    PersonalityConfig,
    Slug,
    WebConfig,
)
from agenthub.config.plugins import PluginConfig
from agenthub.config.profiles import Profiles
from agenthub.config.routines import Routine
from agenthub.config.schedule import ScheduleConfig
from agenthub.config.tasks import TasksConfig
from agenthub.core.plan import Model

DEFAULT_PORTS = {"http": 80, "https": 443}


def origin_of(address: str) -> str:
    """Reduce an address, as people paste it, to its scheme, host and port."""
    address = address.strip()
    parts = urlsplit(address if "://" in address else f"http://{address}")
    scheme = {"ws": "http", "wss": "https"}.get(parts.scheme, parts.scheme)
    if scheme not in DEFAULT_PORTS or not parts.hostname or re.search(r"\s", address) or parts.username:
        raise ValueError("must be an address such as http://homeassistant.local:8123")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    return f"{scheme}://{host}" + ("" if parts.port in (None, DEFAULT_PORTS[scheme]) else f":{parts.port}")


def home_address(address: str) -> str:
    """Drop the page from a pasted address. Only the Supervisor's proxy serves Home Assistant below a path."""
    return origin_of(address) + ("/core" if address.strip().rstrip("/").endswith("/core") else "")


HomeAddress = Annotated[str, AfterValidator(home_address)]


class HomeConfig(Model):
    url: HomeAddress | None = None
    token_secret: str | None = Field(default=None, description="The name of the secret that holds the access token")
    confirm_timeout_s: float = Field(default=2, gt=0, le=20, description="How long a reply waits for a device")


class ApiConfig(Model):
    key_secret: str | None = Field(default=None, description="The name of the secret that holds the conversation key")
    turns_per_minute: int = Field(default=6000, ge=1, le=LARGEST, description="For each address")
    sockets_per_address: int = Field(default=256, ge=1, le=LARGEST, description="How many one address may keep open")
    idle_timeout_s: float = Field(
        default=3600, gt=0, le=LARGEST, description="A socket with no turn for this long is closed"
    )
    allowed_origins: tuple[Annotated[str, AfterValidator(origin_of)], ...] = Field(
        default=(), description="Web pages that may open the socket, besides Home Assistant's own"
    )


class RiskConfig(Model):
    confirm: Literal["always", "inferred", "never"] = Field(default="inferred", description="When a risky call asks")
    risky_entities: tuple[EntityId, ...] = Field(default=(), description="Every change to these is risky")
    safe_entities: tuple[EntityId, ...] = Field(default=(), description="Scripts, automations and buttons to trust")


class GrantsConfig(Model):
    users: dict[str, Limits] = Field(default_factory=dict, description="By Home Assistant user id")
    devices: dict[str, Limits] = Field(default_factory=dict, description="By a satellite's device id")


class Config(Model):
    language: str = Field(default="auto", description="For turns that name none; auto follows Home Assistant")
    pause_timeout_s: float = Field(
        default=120, gt=0, le=LARGEST, description="How long a spoken question waits for its answer"
    )
    retention_days: float = Field(default=30, ge=1, le=LARGEST, description="How long turns and their journal are kept")
    retention_mb: float = Field(
        default=100, ge=10, le=LARGEST, description="Beyond this size of the database, the oldest turns go sooner"
    )
    home: HomeConfig = HomeConfig()
    api: ApiConfig = ApiConfig()
    chat: ChatConfig = ChatConfig()
    risk: RiskConfig = RiskConfig()
    grants: GrantsConfig = GrantsConfig()
    matching: Weights = Weights()
    local_parser: bool = Field(default=True, description="Off, every sentence goes to a model, if there is one")
    agents: dict[AgentId, AgentSettings] = Field(default_factory=dict)
    knowledge_bases: KnowledgeBases = Field(default_factory=dict)
    profiles: Profiles = Field(default_factory=dict)
    models: ModelsConfig = ModelsConfig()
    budget: BudgetConfig = BudgetConfig()
    embeddings: EmbeddingsConfig = EmbeddingsConfig()
    cache: CacheConfig = CacheConfig()
    personality: PersonalityConfig = PersonalityConfig()
    mcp_servers: dict[Slug, McpServerConfig] = Field(default_factory=dict)
    plugins: dict[Slug, PluginConfig] = Field(default_factory=dict)
    routines: dict[Slug, Routine] = Field(default_factory=dict)
    web: WebConfig = WebConfig()
    delivery: DeliveryConfig = DeliveryConfig()
    calendars: CalendarsConfig = CalendarsConfig()
    briefing: BriefingConfig = BriefingConfig()
    memory: MemoryConfig = MemoryConfig()
    files: FilesConfig = FilesConfig()
    schedule: ScheduleConfig = ScheduleConfig()
    tasks: TasksConfig = TasksConfig()
    diagnostics: DiagnosticsConfig = DiagnosticsConfig()


def plain_fault(fault: Mapping[str, Any]) -> tuple[tuple[str, ...], str]:
    """Give the place and the message of one of pydantic's faults, in the terms of JSON and not of Python."""
    keys = tuple(takewhile(lambda key: key != "[key]", map(str, fault["loc"])))
    return keys, fault["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list")


def explain(error: ValidationError) -> str:
    """Name each fault and where it is, without the value, which may be a secret."""
    faults = map(plain_fault, error.errors())
    return "; ".join(f"{'.'.join(keys)}: {message}".removeprefix(": ") for keys, message in faults)
