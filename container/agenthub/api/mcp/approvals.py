"""Asks the person at an MCP client for approval, in a dialog of the client's that its model does not fill in.

The hub has only the client's word that a person answered, so the token must be one that may approve. A code is never
asked for this way: the protocol forbids secrets in forms.
"""

from contextlib import suppress
from typing import Any, TypeAlias

from fastapi import Request
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext

from agenthub.api.mcp.waits import Waits
from agenthub.core.errors import ConflictError, ExpiredError
from agenthub.core.plan import PauseKind
from agenthub.core.principal import Permission
from agenthub.scripting.scripts import Caller, Decision, Report, Scripts

Context: TypeAlias = ServerRequestContext[Any, Request]

DIALOG_TIMEOUT_S = 600
_KEY = "approval"
_FORM = {
    "type": "object",
    "properties": {"approved": {"type": "boolean", "title": "Yes, do it", "default": False}},
    "required": ["approved"],
}


async def settle(
    scripts: Scripts, waits: Waits, context: Context, person: Caller, report: Report
) -> Report | types.InputRequiredResult:
    """Ask about each approval that the run comes to. One that gets no answer stays open in the dashboard."""
    while question := _to_ask(context, person, report):
        if not context.session.can_send_request:
            form = types.ElicitRequestFormParams(message=question, requested_schema=_FORM)
            asked = types.ElicitRequest(params=form)
            return types.InputRequiredResult(input_requests={_KEY: asked}, request_state=report.token)
        answer = None
        with suppress(MCPError), waits.at_most(DIALOG_TIMEOUT_S):
            answer = await context.session.elicit_form(question, _FORM, context.request_id)
        token, report = report.token, await _decided(scripts, person, report.token, answer)
        if report.token == token:
            break
    return report


async def take_answer(
    scripts: Scripts, waits: Waits, context: Context, person: Caller, params: types.CallToolRequestParams
) -> Report | types.InputRequiredResult:
    """Since the protocol of 2026, a client brings its dialog's answer by sending the call again."""
    token = params.request_state or ""
    report = await _decided(scripts, person, token, (params.input_responses or {}).get(_KEY))
    return report if report.token == token else await settle(scripts, waits, context, person, report)


def _to_ask(context: Context, person: Caller, report: Report) -> str | None:
    asking, able = report.progress.asking, context.session.client_capabilities
    if report.status != "interrupted" or not asking or asking.kind is not PauseKind.APPROVAL:
        return None
    # A client that names no mode has forms.
    has_forms = able and able.elicitation and (able.elicitation.form is not None or able.elicitation.url is None)
    return asking.question if has_forms and Permission.APPROVE in person.principal.credential.permissions else None


async def _decided(scripts: Scripts, person: Caller, token: str, answer: object) -> Report:
    if (approved := _approved(answer)) is not None:
        try:
            return await scripts.resume(person, token, Decision(approved=approved))
        except (ConflictError, ExpiredError):
            pass  # The dashboard was quicker, or the answer came twice. The run tells what became of it.
    return await scripts.report(person, token.partition(".")[0])


def _approved(answer: object) -> bool | None:
    if not isinstance(answer, types.ElicitResult) or answer.action == "cancel":
        return None
    given = answer.action == "accept" and (answer.content or {}).get("approved")
    return given if isinstance(given, bool) else None
