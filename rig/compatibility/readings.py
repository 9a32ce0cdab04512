"""What is read back from a release's data folder. Only stored facts are kept, never wording or defaults."""

from typing import Any

from rig.compatibility.breaks import Json

READINGS = {
    "/api/v1/config/versions": "version saved_at source_config_hash",
    "/api/v1/config/recipes/guests": "name names agents",
    "/api/v1/storage/knowledge-bases/garden": "name custom-gardener",
    "/api/admin/custom-agents": "name system_prompt",
    "/api/admin/routines": "name sentences script",
    "/api/admin/tokens": "created_at",
    "/api/v1/observability/audit": "sequence action status principal timestamp hash",
    "/api/admin/timers": "id logical_name fires_at item_kind freq byweekday",
    "/api/admin/timers/recently-expired": "id logical_name rang_at",
    "/api/admin/approvals": "id kind entity_id",
    "/api/v1/storage/memories": "id content user_id created_at",
    "/api/admin/learned-names": "name entity_id",
    "/api/admin/misses": "text count",
    "/api/admin/checkup": "ignored",
    "/api/admin/cache/entries?tier=action": "id query_text agents action name state validated_at",
    "/api/admin/cache/entries?tier=routing": "id query_text agents",
    "/api/admin/cache/validate/history": "at checked kept",
    "/api/v1/storage/response-cache/stats": "epoch entries invalidations",
    "/api/admin/traces": "trace_id text speech path outcome label created_at",
    "/api/v1/observability/replays?rating=down": "id rating verdict",
    "/api/admin/conversations": "conversation_id turn_count",
    "/api/admin/budget": "spent_usd",
    "/api/agents/conversations?userId=household": "id title pinned createdAt",
    "{chat}": "id role content createdAt spentUsd maxCostUsd rating",
    "{chat}/events": "seq type content",
    "{garage_chat}/remembered-tools": "tools",
    "{waiting_chat}": "id content toolName",
    "{task}": "id status input",
    "{task}/comments": "id content",
    "/api/eval/runs/{script_run}": "status runId",
    "/api/v1/storage/files": "id filename bytes created_at",
    "/api/v1/storage/files/{attachment}/content": "",
    "/api/v1/storage/files/{document}/content": "",
    "/api/v1/storage/vector-stores": "id name created_at",
}
"""The fields to keep of each reply, at any depth."""


def narrowed(reply: Any, fields: list[str]) -> Any:
    if isinstance(reply, list):
        return [narrowed(one, fields) for one in reply]
    if not isinstance(reply, dict):
        return reply
    inner: Json = {key: narrowed(one, fields) for key, one in reply.items()}
    return {key: one for key, one in inner.items() if (key in fields and one is not None) or _holds_fields(one)}


def _holds_fields(value: object) -> bool:
    return any(map(_holds_fields, value)) if isinstance(value, list) else isinstance(value, dict) and bool(value)
