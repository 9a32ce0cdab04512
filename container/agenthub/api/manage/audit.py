"""Reading the audit log."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from agenthub.access.audit import Audit, AuditPage, Verdict
from agenthub.api.catalogue import Route
from agenthub.api.manage.wire import manage
from agenthub.core.principal import Permission

LARGEST_SEQUENCE = 2**53


class Wanted(BaseModel):
    action: str | None = Field(default=None, max_length=300, description="Exactly this one, such as config.patch")
    limit: int = Field(default=100, ge=1, le=1000)
    after_sequence: int = Field(default=0, ge=0, le=LARGEST_SEQUENCE)
    before_sequence: int | None = Field(default=None, ge=0, le=LARGEST_SEQUENCE)
    order: Literal["asc", "desc"] = "asc"


def audit_routes(audit: Audit) -> list[Route]:
    async def entries(wanted: Annotated[Wanted, Query()]) -> AuditPage:
        """Page through the audit log."""
        return await audit.page(
            action=wanted.action or None,
            limit=wanted.limit,
            after=wanted.after_sequence,
            before=wanted.before_sequence,
            newest_first=wanted.order == "desc",
        )

    async def verify() -> Verdict:
        """Check that no entry of the audit log was altered or removed."""
        return await audit.verify()

    return [
        manage("GET", "/observability/audit", Permission.AUDIT_READ, entries),
        manage("GET", "/observability/audit/verify", Permission.AUDIT_READ, verify),
    ]
