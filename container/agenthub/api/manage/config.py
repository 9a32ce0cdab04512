"""The config as one document: its schema, reading, planning, writing, and going back."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal, TypeAlias

import fastapi
from fastapi import Path, Query, Request, Response
from pydantic import ConfigDict, Field, JsonValue

from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route
from agenthub.api.manage.schemas import needed
from agenthub.api.manage.wire import manage
from agenthub.api.manage.writing import (
    LARGEST_CONFIG_BYTES,
    Change,
    Hashes,
    IfMatch,
    Outlook,
    Writer,
    Written,
    changes_for,
    config_write,
    shown,
    tag,
)
from agenthub.config.differences import differences
from agenthub.config.document import Config
from agenthub.config.editor import ConfigEditor, Proposal
from agenthub.config.versions import Version
from agenthub.core.errors import NotFoundError
from agenthub.core.principal import Permission

LARGEST_VERSION = 2**53

Document: TypeAlias = dict[str, JsonValue]
Sent: TypeAlias = Annotated[
    Document,
    fastapi.Body(description="See /api/v1/config/schema", examples=[{"risk": {"confirm": "always"}}]),
]


class PlanRequest(Body):
    model_config = ConfigDict(str_strip_whitespace=False, allow_inf_nan=True)

    mode: Literal["merge", "replace"] = Field(default="merge", description="As PATCH, or as PUT")
    config: Document


class Rollback(Body):
    version: int = Field(ge=0, le=LARGEST_VERSION, description="0 is the defaults")


class Validated(Outlook):
    config: JsonValue = Field(description="As it would be stored, with the defaults filled in")


class Listed(View):
    version: int
    saved_at: datetime
    source_config_hash: str
    is_active: bool
    changed: list[str] = Field(description="The paths that differ from the version before")


class Versions(View):
    versions: list[Listed]
    has_more: bool


class OneVersion(View):
    version: int
    config: JsonValue
    changes: list[Change] = Field(description="From the version before")
    rollback: Outlook


@cache
def _schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Config.model_json_schema()}


def _schema_at(path: str) -> dict[str, Any]:
    schema, definitions = _schema(), _schema()["$defs"]
    for key in filter(None, path.strip().split(".")):
        schema = schema.get("anyOf", [schema])[0]
        schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
        entries = schema.get("additionalProperties") or next(iter(schema.get("patternProperties", {}).values()), None)
        if not isinstance(found := schema.get("properties", {}).get(key, entries), dict):
            raise NotFoundError(f"path: the config has no {path}")
        schema = found
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], {}) | schema
    own = {key: value for key, value in schema.items() if key not in ("$defs", "$ref")}
    return {"$schema": _schema()["$schema"], **own, "$defs": needed(own, definitions)}


def _dumped(version: Version) -> Document:
    return version.config.model_dump(mode="json")


@dataclass(frozen=True)
class ConfigRoutes:
    editor: ConfigEditor

    def routes(self) -> list[Route]:
        reading = Permission.CONFIG_READ
        return [
            manage("GET", "/config/schema", reading, self.schema),
            manage("GET", "/config", reading, self.read),
            *(
                manage("POST", path, reading, endpoint, only_reads=True, largest_body_bytes=LARGEST_CONFIG_BYTES)
                for path, endpoint in (("/config/validate", self.validate), ("/config/plan", self.plan))
            ),
            config_write("PATCH", "/config", self.patch, "config.patch"),
            config_write("PUT", "/config", self.put, "config.put"),
            config_write("POST", "/config/rollback", self.rollback, "config.rollback"),
            manage("GET", "/config/versions", reading, self.versions),
            manage("GET", "/config/versions/{version}", reading, self.version),
            manage("GET", "/config/hash", reading, self.hashes),
        ]

    async def schema(
        self,
        path: Annotated[str, Query(max_length=300, description="A section or value, such as risk.confirm")] = "",
        view: Annotated[Literal["full", "index"], Query(description="An index has only names")] = "full",
    ) -> dict[str, Any]:
        """Give the JSON Schema of the config, or of one part of it."""
        schema = await asyncio.to_thread(_schema_at, path)
        if view == "full":
            return schema
        return {"paths": [f"{path.strip(' .')}.{name}".lstrip(".") for name in schema.get("properties", ())]}

    async def read(self, request: Request, response: Response) -> JsonValue:
        """Give the config and its ETag. Without `secret_view`, what may hold a secret is redacted."""
        tag(response, stored := await self.editor.stored())
        return shown(request, _dumped(stored))

    async def validate(self, document: Sent, request: Request) -> Validated:
        """Check a whole document, and give it as it would be stored."""
        draft = await self.editor.plan(Proposal.replacing(document))
        return Validated(**dict(Outlook.of(draft, request)), config=shown(request, _dumped(draft.candidate)))

    async def plan(self, body: PlanRequest, request: Request) -> Outlook:
        """Tell what a merge or a replacement would change, and write nothing."""
        proposal = Proposal.merging(body.config) if body.mode == "merge" else Proposal.replacing(body.config)
        return Outlook.of(await self.editor.plan(proposal), request)

    async def patch(self, patch: Sent, request: Request, response: Response, if_match: IfMatch = None) -> Written:
        """Change part of the config.

        Objects merge, a list replaces the stored one, and null removes an entry or goes back to the default.
        """
        return await Writer(self.editor).write(Proposal.merging(patch), if_match, request, response)

    async def put(self, document: Sent, request: Request, response: Response, if_match: IfMatch = None) -> Written:
        """Replace the config.

        What is left out goes back to its default. What is still redacted keeps its stored value.
        """
        return await Writer(self.editor).write(Proposal.replacing(document), if_match, request, response)

    async def rollback(self, body: Rollback, request: Request, response: Response, if_match: IfMatch = None) -> Written:
        """Go back to an earlier version of the config.

        It is saved as a new version. The connection to Home Assistant, and all secrets, stay as they are.
        """
        proposal = Proposal.restoring(await self.editor.version(body.version))
        return await Writer(self.editor).write(proposal, if_match, request, response)

    async def versions(
        self,
        limit: Annotated[int, Query(ge=1, le=100)] = 50,
        before: Annotated[int | None, Query(ge=1, le=LARGEST_VERSION, description="Only older versions")] = None,
    ) -> Versions:
        """List the saved versions, the latest first."""
        found, active = await self.editor.history(before=before, most=limit + 1), self.editor.live.active
        listed = [
            Listed(
                version=one.number,
                saved_at=one.saved_at,
                source_config_hash=one.source_hash,
                is_active=active is not None and active.number == one.number,
                changed=[".".join(keys) for keys in one.changed if keys],
            )
            for one in found[:limit]
        ]
        return Versions(versions=listed, has_more=len(found) > limit)

    async def version(self, version: Annotated[int, Path(ge=0, le=LARGEST_VERSION)], request: Request) -> OneVersion:
        """Give one version, what it changed, and what going back to it would change."""
        found, earlier = await self.editor.version(version), await self.editor.before(version)
        return OneVersion(
            version=version,
            config=shown(request, _dumped(found)),
            changes=changes_for(request, differences(_dumped(earlier), _dumped(found))),
            rollback=Outlook.of(await self.editor.plan(Proposal.restoring(found)), request),
        )

    async def hashes(self, response: Response) -> Hashes:
        """Tell whether the stored config is the one that turns use."""
        tag(response, stored := await self.editor.stored())
        return Hashes.of(stored, self.editor.live)
