"""Carries out what a model asks for. Its caller has no permission to approve, whatever the token allows."""

import asyncio
from dataclasses import replace

from fastapi import Request
from pydantic import JsonValue

from agenthub.api.mcp.tools import ANSWER_RUN, READ_RUN, RUN_SCRIPT
from agenthub.api.mcp.waits import Waits
from agenthub.api.mcp.wire import FOR_A_PERSON, AnswerRun, ReadRun, RunScript
from agenthub.api.scripts.evaluation import caller_of
from agenthub.core.errors import NotAllowedError
from agenthub.core.plan import Chooser
from agenthub.core.principal import Permission
from agenthub.scripting.scripts import Caller, Decision, Report, Scripts

POLL_S = 0.5


def person_of(request: Request) -> Caller:
    """Who answers the client's own dialog."""
    return replace(caller_of(request), chooser=Chooser.MCP)


def model_of(request: Request) -> Caller:
    """Who names tools and writes their arguments."""
    person = person_of(request)
    held = person.principal.credential
    credential = replace(held, permissions=held.permissions - {Permission.APPROVE})
    return replace(person, principal=replace(person.principal, credential=credential))


async def perform(scripts: Scripts, waits: Waits, model: Caller, tool: str, arguments: dict[str, JsonValue]) -> Report:
    if tool == RUN_SCRIPT:
        order = RunScript.model_validate(arguments)
        return await scripts.run(model, order.script, order.data)
    if tool == READ_RUN:
        return await _awaited(scripts, waits, model, ReadRun.model_validate(arguments))
    if tool == ANSWER_RUN:
        return await _answered(scripts, model, AnswerRun.model_validate(arguments))
    return await scripts.call(model, tool, arguments)


async def _awaited(scripts: Scripts, waits: Waits, model: Caller, wanted: ReadRun) -> Report:
    report = await scripts.report(model, wanted.run_id)
    with waits.at_most(wanted.wait_seconds):
        while report.status == "running" or _needs_a_person(report):
            await asyncio.sleep(POLL_S)
            report = await scripts.report(model, wanted.run_id)
    return report


async def _answered(scripts: Scripts, model: Caller, answer: AnswerRun) -> Report:
    if answer.withdraw:
        return await scripts.resume(model, answer.question_id, Decision(approved=False))
    if _needs_a_person(await scripts.waiting(model, answer.question_id)):
        raise NotAllowedError("Only a person can answer this question. Nothing was done.")
    return await scripts.resume(model, answer.question_id, Decision(option=answer.option or None, text=answer.text))


def _needs_a_person(report: Report) -> bool:
    asking = report.progress.asking
    return report.status == "interrupted" and asking is not None and asking.kind in FOR_A_PERSON
