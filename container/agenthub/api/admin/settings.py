"""The flat list of settings."""

import asyncio
from datetime import datetime
from typing import Annotated, TypeAlias

from pydantic import JsonValue, StringConstraints

from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.config.environment import Environment
from agenthub.config.live import LiveConfig, Update
from agenthub.config.settings import ValueType, all_settings, as_text, changes_for, current_values

Values: TypeAlias = dict[Annotated[str, StringConstraints(max_length=200)], JsonValue]


class SettingRow(View):
    key: str
    value: str
    value_type: ValueType
    category: str
    description: str
    updated_at: datetime | None
    default: str
    choices: tuple[str, ...]
    path: str


class Settings(View):
    settings: dict[str, list[SettingRow]]


class SettingValue(Body):
    echoed = (*(field for field in SettingRow.model_fields if field != "value"),)
    value: JsonValue


class SettingSaved(Done):
    key: str


def items_of(body: dict[str, JsonValue]) -> dict[str, JsonValue]:
    """A map may come bare, or under `items`."""
    return items if len(body) == 1 and isinstance(items := body.get("items"), dict) else body


def setting_routes(live: LiveConfig, environment: Environment) -> list[Route]:
    async def list_settings() -> Settings:
        """Every setting, by category."""
        values = await asyncio.to_thread(current_values, live.config, environment)
        dates, groups = await live.dates(values), dict[str, list[SettingRow]]()
        for one in all_settings():
            row = SettingRow(
                key=one.key,
                value=as_text(values[one.path]),
                value_type=one.value_type,
                category=one.category,
                description=one.description,
                updated_at=dates[one.path].updated_at,
                default=as_text(one.default),
                choices=one.choices,
                path=one.path,
            )
            groups.setdefault(one.category, []).append(row)
        return Settings(settings=groups)

    async def put_settings(body: Values) -> Done:
        """Change several settings, all or none."""
        await live.change(lambda config: Update(changes_for(items_of(body), config, environment)))
        return Done()

    async def put_setting(key: str, body: SettingValue) -> SettingSaved:
        """Change one setting."""
        await put_settings({"items": {key: body.value}})
        return SettingSaved(key=key)

    return [
        admin("GET", "/settings", list_settings),
        admin("PUT", "/settings", put_settings),
        admin("PUT", "/settings/{key}", put_setting),
    ]
