"""Runs a script or one action, resumes it, and lists what it can call."""

import asyncio
from dataclasses import replace
from typing import Annotated

from fastapi import Body, Query, Request
from fastapi.responses import PlainTextResponse
from pydantic import JsonValue

from agenthub.api.access import RateLimit
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.scripts.wire import Detail, Evaluation, Listed, Resumption, Standing, call_log
from agenthub.core.errors import ConflictError, InvalidInputError, ScriptError
from agenthub.core.plan import Chooser
from agenthub.core.principal import Permission, Principal
from agenthub.sandbox import limits
from agenthub.scripting.client import client_module
from agenthub.scripting.functions import declarations
from agenthub.scripting.scripts import Caller, Decision, Report, Scripts

ROOT = "/api/eval"
LARGEST_EVALUATION_BYTES = 2 * limits.RESULTS_CHARS
"""A resumption brings the whole log back."""
_CASES = {"syntax": "SYNTAX_ERROR", "runtime": "SCRIPT_ERROR", "action": "ACTION_FAILED", "limit": "LIMIT_EXCEEDED"}


def caller_of(request: Request, language: str | None = None) -> Caller:
    credential = credential_of(request)
    return Caller(principal=Principal(credential=credential, user_id=credential.user_id), language=language)


def standing(report: Report) -> Standing:
    """A run that has failed is an error, which tells how far it came."""
    told = Standing.of(report)
    if (failure := report.progress.failure) is None:
        return told
    if report.progress.order.function and failure.code == "invalid_input":
        raise InvalidInputError(failure.message)
    details = told.model_dump(mode="json", by_alias=True) | {"line": failure.line, "reason": failure.code}
    raise ScriptError(str(failure), case=_CASES[failure.kind], details=details)


def _check(body: Evaluation, report: Report) -> None:
    """Only the hub's own record is replayed. A request that differs from it is not about that run."""
    progress = report.progress
    log = [one and one.model_dump(mode="json", by_alias=True) for one in call_log(progress)]
    for name, is_same in {
        "script": body.script == progress.order.script,
        "data": body.data in (None, progress.order.data, progress.data),
        "callLog": body.call_log in (None, log),
    }.items():
        if not is_same:
            raise _mismatch(name)


def _mismatch(name: str) -> ConflictError:
    return ConflictError(f"{name}: differs from that of the interrupted run. Nothing was done.", case="RUN_MISMATCH")


class Evaluating:
    def __init__(self, scripts: Scripts, rate: RateLimit) -> None:
        self._scripts, self._rate = scripts, rate

    def routes(self) -> list[Route]:
        allowed = Permission.SCRIPT
        return [
            Route("POST", ROOT, allowed, self.evaluate, largest_body_bytes=LARGEST_EVALUATION_BYTES),
            Route("GET", f"{ROOT}/typings", allowed, self.typings),
            Route("GET", f"{ROOT}/client", allowed, self.client),
            Route("GET", f"{ROOT}/actions", allowed, self.list_actions),
            Route("GET", f"{ROOT}/actions/{{name}}", allowed, self.describe_action),
            Route("POST", f"{ROOT}/actions/{{name}}", allowed, self.call_action),
            Route("GET", f"{ROOT}/runs/{{run_id}}", allowed, self.read_run),
            Route("POST", f"{ROOT}/resume", allowed, self.resume),
        ]

    async def evaluate(self, body: Evaluation, request: Request) -> Standing:
        """Run a script, or resume one that was interrupted."""
        self._rate.spend(request)
        caller = caller_of(request, body.language)
        if body.resumption:
            return await self._resumed(caller, body.resumption, body)
        if body.call_log:
            raise InvalidInputError("callLog: goes only with a resumption. Leave it out to run the script anew.")
        return standing(await self._scripts.run(caller, body.script, body.data or {}))

    async def resume(self, body: Resumption, request: Request) -> Standing:
        """Resume a script or a single action by its `state` alone."""
        self._rate.spend(request)
        return await self._resumed(caller_of(request), body, None)

    async def _resumed(self, caller: Caller, resumption: Resumption, body: Evaluation | None) -> Standing:
        report = await self._scripts.waiting(caller, resumption.state.token)
        if body:
            _check(body, report)
        if resumption.position != len(report.progress.log):
            raise _mismatch("position")
        return standing(await self._scripts.resume(caller, report.token, Decision(**dict(resumption.data))))

    async def read_run(self, run_id: str, request: Request) -> Standing:
        """How a run stands that was interrupted, for when a person answers in the dashboard."""
        return standing(await self._scripts.report(caller_of(request), run_id))

    async def typings(self, request: Request) -> PlainTextResponse:
        """A `.d.ts` file with all that this caller's scripts can use."""
        functions = await self._scripts.functions(caller_of(request))
        return PlainTextResponse(await asyncio.to_thread(declarations, functions.values()))

    async def client(self, request: Request) -> PlainTextResponse:
        """A TypeScript module with this caller's actions as methods and as tool definitions."""
        functions = await self._scripts.functions(caller_of(request))
        return PlainTextResponse(await asyncio.to_thread(client_module, functions.values()))

    async def list_actions(self, request: Request) -> list[Listed]:
        """The actions that this caller may use."""
        return [Listed.of(one) for one in (await self._scripts.functions(caller_of(request))).values()]

    async def describe_action(self, name: str, request: Request) -> Detail:
        """One action, with its typings and schemas."""
        one = await self._scripts.function(caller_of(request), name)
        schemas = {"input_schema": dict(one.input_schema), "output_schema": dict(one.output_schema)}
        return Detail(**dict(Listed.of(one)), typings=one.typings, **schemas)

    async def call_action(
        self,
        name: str,
        request: Request,
        body: Annotated[dict[str, JsonValue] | None, Body()] = None,
        by_a_model: Annotated[bool, Query(alias="chosenByModel", description="Then more calls ask first")] = False,
    ) -> Standing:
        """Run one action. The body is its input."""
        self._rate.spend(request)
        caller = replace(caller_of(request), chooser=Chooser.MODEL if by_a_model else Chooser.SCRIPT)
        return standing(await self._scripts.call(caller, name, body or {}))
