"""What every route that reads or writes the config document shares: ETags, redaction, and the reply to a write."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal, TypeAlias

from fastapi import Header, Request, Response
from pydantic import Field, JsonValue

from agenthub.api.admin.wire import View
from agenthub.api.catalogue import Route
from agenthub.api.manage.wire import manage, may
from agenthub.config.differences import Difference, Keys, redacted
from agenthub.config.drafts import Draft
from agenthub.config.editor import ConfigEditor, Proposal
from agenthub.config.live import Attempt, LiveConfig
from agenthub.config.versions import Version
from agenthub.core.errors import HubError, UnguardedError
from agenthub.core.principal import Permission

LARGEST_CONFIG_BYTES = 1024 * 1024

IfMatch: TypeAlias = Annotated[str | None, Header(description="The ETag of the config. Without it the reply is 428")]
ActivationStatus: TypeAlias = Literal["active", "pending", "failed", "unknown"]


class Change(View):
    path: str
    keys: list[str] = Field(description="The path's parts, of which one may hold a dot")
    before: JsonValue = Field(description="Null if it was absent")
    after: JsonValue


class Remark(View):
    path: str
    message: str


class Activation(View):
    document_hash: str
    attempt: int
    stage: Literal["activating", "published", "failed"]
    started_at: datetime
    finished_at: datetime | None
    failure_detail: str | None

    @classmethod
    def of(cls, attempt: Attempt) -> "Activation":
        error, end = attempt.error, attempt.finished_at
        return cls(
            document_hash=attempt.version.source_hash,
            attempt=attempt.number,
            stage="failed" if error else "activating" if end is None else "published",
            started_at=datetime.fromtimestamp(attempt.started_at, UTC),
            finished_at=None if end is None else datetime.fromtimestamp(end, UTC),
            # Only the hub's own messages are known to hold no secret.
            failure_detail=str(error) if isinstance(error, HubError) else "See the hub's log." if error else None,
        )


class Hashes(View):
    source_config_hash: str = Field(description="Of the stored document. In quotes, it is the ETag")
    generated_runtime_hash: str = Field(description="Of that document with the defaults filled in")
    active_runtime_hash: str | None = Field(description="The same, of the one that turns use")
    activation_status: ActivationStatus
    activation: Activation | None

    @classmethod
    def of(cls, stored: Version, live: LiveConfig) -> "Hashes":
        active, attempt = live.active and live.active.runtime_hash, live.attempt
        status: ActivationStatus = "active" if active == stored.runtime_hash else "pending" if attempt else "unknown"
        if attempt and attempt.error and attempt.version.number == stored.number:
            status = "failed"
        return Hashes(
            source_config_hash=stored.source_hash,
            generated_runtime_hash=stored.runtime_hash,
            active_runtime_hash=active or None,
            activation_status=status,
            activation=Activation.of(attempt) if attempt else None,
        )


class Outlook(View):
    """What a write would do."""

    valid: Literal[True] = True
    changed: bool
    current_etag: str
    candidate_etag: str
    hot_reload_compatible: Literal[True] = Field(default=True, description="Nothing in the document needs a restart")
    needs_admin: list[str] = Field(description="Changes that `config.write` alone may not make")
    changes: list[Change]
    warnings: list[Remark]

    @classmethod
    def of(cls, draft: Draft, request: Request) -> "Outlook":
        return Outlook(
            changed=bool(draft.changes),
            current_etag=etag_of(draft.base),
            candidate_etag=etag_of(draft.candidate),
            needs_admin=[".".join(keys) for keys in draft.needs_administrator],
            changes=changes_for(request, draft.changes),
            warnings=[Remark(path=".".join(keys), message=message) for keys, message in draft.warnings],
        )


class Written(Hashes):
    status: Literal["success", "activation_failed"] = Field(description="If it failed, the document is saved anyway")
    version: int
    etag: str
    changes: list[Change]
    warnings: list[Remark]


def etag_of(version: Version) -> str:
    return f'"{version.source_hash}"'


def tag(response: Response, version: Version) -> None:
    response.headers.update({"ETag": etag_of(version), "Cache-Control": "no-store"})


def shown(request: Request, value: JsonValue, keys: Keys = ()) -> JsonValue:
    """Give a part of the document, whose place is `keys`, as this caller may see it."""
    return value if may(request, Permission.SECRET_VIEW) else redacted(value, keys)


def changes_for(request: Request, found: Iterable[Difference]) -> list[Change]:
    return [
        Change(
            path=".".join(one.keys),
            keys=list(one.keys),
            before=shown(request, one.before, one.keys),
            after=shown(request, one.after, one.keys),
        )
        for one in found
    ]


def config_write(method: str, path: str, endpoint: Callable[..., Awaitable[object]], action: str) -> Route:
    """Declare a route whose endpoint ends in `Writer.write`."""
    return manage(
        method,
        path,
        Permission.CONFIG_WRITE,
        endpoint,
        action=action,
        largest_body_bytes=LARGEST_CONFIG_BYTES,
        replies={503: Written},
    )


@dataclass(frozen=True)
class Writer:
    editor: ConfigEditor

    async def write(self, proposal: Proposal, if_match: str | None, request: Request, response: Response) -> Written:
        if not if_match or not if_match.strip():
            raise UnguardedError("Send the ETag of GET /api/v1/config in the header `If-Match`.")
        # A proxy that compresses marks the tag as weak, and a shell eats its quotes.
        hashes = {one.strip().removeprefix("W/").strip('"') for one in if_match.split(",")}
        draft, attempt = await self.editor.write(proposal, hashes, as_admin=may(request, Permission.ADMIN))
        tag(response, attempt.version)
        if attempt.error:
            response.status_code = 503
        outlook = Outlook.of(draft, request)
        return Written(
            **dict(Hashes.of(attempt.version, self.editor.live)),
            status="activation_failed" if attempt.error else "success",
            version=attempt.version.number,
            etag=etag_of(attempt.version),
            changes=outlook.changes,
            warnings=outlook.warnings,
        )
