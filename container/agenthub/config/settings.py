"""The config's plain values as a flat list of settings, with text for values."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias, get_origin

from pydantic import JsonValue, TypeAdapter

from agenthub.config.document import Config
from agenthub.config.environment import Environment
from agenthub.config.versions import edited, value_at
from agenthub.core.errors import ConflictError, InvalidInputError, RejectedError
from agenthub.core.plan import Model
from agenthub.language.codes import templates_code

ValueType: TypeAlias = Literal["string", "int", "float", "bool", "json"]

_TYPES: Mapping[str, ValueType] = {"integer": "int", "number": "float", "boolean": "bool", "array": "json"}
_ELSEWHERE = ("home.url", "home.token_secret", "api.key_secret")
"""These come with a secret, and have routes of their own."""
_RENAMED = {
    "models.history_turns": "general.conversation_context_turns",
    "models.agent_timeout_s": "a2a.default_timeout",
    "models.agent_iterations": "a2a.max_iterations",
    "embeddings.source": "embedding.provider",
    "embeddings.local_model": "embedding.local_model",
    "embeddings.provider_model": "embedding.external_model",
    "personality.rewrite.": "rewrite.",
    "personality.filler.": "filler.",
    "calendars.reminders.": "calendar.reminder_injection.",
    "briefing.": "wake_briefing.",
    "matching.": "entity_matching.weight.",
}
"""The keys that programs written for the original system use, by the start of the path."""
_ROUTES = {
    "ha_url": "ha-connection",
    "ollama_base_url": "llm-providers/ollama",
    "custom_openai_provider": "llm-providers/custom-openai",
    "notification": "notification-profile",
    "mediation": "rewrite/config",
}
"""Where the original system's other keys are set here, by their first part."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    key: str
    path: str
    """Its place in the config document."""
    value_type: ValueType
    description: str
    default: JsonValue
    choices: tuple[str, ...]

    @property
    def category(self) -> str:
        return self.key.partition(".")[0] if "." in self.key else "general"

    def parsed(self, given: JsonValue) -> JsonValue:
        """Take text, or a JSON value. Blank text clears a setting that has no default."""
        if isinstance(given, bool) and self.value_type != "bool":
            raise RejectedError(f"{self.key}: must be of the type {self.value_type}")
        if not isinstance(given, str):
            return given
        if not (text := given.strip()) and self.default is None:
            return None
        if self.value_type != "json":
            return text.lower() if self.choices else text
        try:
            value: JsonValue = json.loads(text or "[]")
        except (ValueError, RecursionError) as error:
            raise RejectedError(f'{self.key}: must be a JSON list, such as ["a", "b"] or [1, 2]') from error
        return value


def as_text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@cache
def all_settings() -> tuple[Setting, ...]:
    return tuple(_settings_of(Config, "", Config().model_dump(mode="json")))


def current_values(config: Config, environment: Environment) -> dict[str, object]:
    """Give each setting's value, by its path."""
    document = config.model_dump(mode="json")
    return {one.path: value_at(document, one.path) for one in all_settings()} | _settled(environment)


def changes_for(given: Mapping[str, JsonValue], config: Config, environment: Environment) -> dict[str, JsonValue]:
    """Check settings, named by key or by path, and give the changes to the config. One fault refuses them all."""
    known = {name: one for one in all_settings() for name in (one.key, one.path)}
    changes, settled = {}, _settled(environment)
    for typed, value in given.items():
        if (setting := known.get(typed.strip().lower())) is None:
            route = _ROUTES.get(typed.strip().lower().partition(".")[0])
            advice = f". Use PUT /api/admin/{route}." if route else ""
            raise RejectedError(f"{typed[:100]}: there is no such setting{advice}")
        if setting.path not in settled:
            changes[setting.path] = setting.parsed(value)
        elif setting.parsed(value) != settled[setting.path]:
            raise ConflictError(f"{setting.key}: AGENTHUB_LLM_MODEL sets this. Change or remove that variable.")
    language = changes.get("language", config.language)
    if language != config.language and str(language).lower() != "auto" and not templates_code(str(language)):
        raise RejectedError("language: must be auto, or a code that Home Assistant has sentences for, such as de")
    try:
        edited(config, changes)
    except InvalidInputError as error:
        raise RejectedError(renamed(str(error), {path: known[path].key for path in changes})) from error
    return changes


def renamed(message: str, names: Mapping[str, str]) -> str:
    """Make a message about the config's paths speak of the caller's names for them."""

    def rename(fault: str) -> str:
        path = next((path for path in names if fault.startswith((f"{path}:", f"{path}."))), None)
        return names[path] + fault.removeprefix(path) if path else fault

    return "; ".join(map(rename, message.split("; ")))


def _settled(environment: Environment) -> dict[str, object]:
    return {"models.default": environment.llm_model} if environment.llm_model else {}


def _settings_of(section: type[Model], prefix: str, defaults: object) -> Iterator[Setting]:
    for name, field in section.model_fields.items():
        path, kind = prefix + name, field.annotation or object
        if isinstance(kind, type) and issubclass(kind, Model):
            yield from _settings_of(kind, f"{path}.", defaults)
        elif get_origin(kind) is not dict and path not in _ELSEWHERE:
            schema = TypeAdapter[Any](kind).json_schema()
            schema = schema.get("anyOf", [schema])[0]
            start = next((start for start in _RENAMED if path.startswith(start)), None)
            yield Setting(
                key=_RENAMED[start] + path.removeprefix(start) if start else path,
                path=path,
                value_type=_TYPES.get(schema.get("type", ""), "string"),
                description=field.description or "",
                default=TypeAdapter[JsonValue](JsonValue).validate_python(value_at(defaults, path)),
                choices=tuple(schema.get("enum", ())),
            )
