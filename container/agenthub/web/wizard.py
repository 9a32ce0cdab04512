"""The set-up wizard's five steps, and its two tests."""

import hashlib
from collections.abc import Awaitable
from dataclasses import dataclass

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from agenthub.access.account import DEFAULT_USERNAME, Account
from agenthub.access.setup import Setup, WizardStep
from agenthub.api.browser import SESSION_COOKIE, SETUP_COOKIE, set_cookie
from agenthub.api.catalogue import Route
from agenthub.config.pairing import Pairing
from agenthub.core.errors import HomeUnreachableError, HubError, InvalidInputError, NotFoundError, RejectedError
from agenthub.home.connection import connect
from agenthub.llm.accounts import HOSTED, Accounts
from agenthub.web.dashboard import pairing_advice
from agenthub.web.pages import HOME, SETUP, confirmed, redirect, render
from agenthub.web.provider_form import account_in, candidate_in, filled_in, naming_fields
from agenthub.web.wizard_gate import Form, WizardGate, wants_page


@dataclass(frozen=True)
class Wizard:
    gate: WizardGate
    setup: Setup
    account: Account
    pairing: Pairing
    accounts: Accounts

    def routes(self) -> list[Route]:
        route = self.gate.route
        return [
            route("GET", "/setup", self.resume),
            route("GET", SETUP, self.resume),
            route("POST", SETUP, self.resume),
            route("GET", "/setup/step/{n}", self.show),
            route("POST", "/setup/step/{n}", self.take),
            route("POST", "/setup/test/ha", self.test_home),
            route("POST", "/setup/test/llm", self.test_model),
        ]

    async def resume(self, request: Request, _form: Form) -> Response:
        """Lead to the first step that is not done."""
        return await self._onward(request)

    async def show(self, request: Request, _form: Form) -> Response:
        """A step's form."""
        step = _step_of(request)
        return await self._render(request, step) if await self._is_offered(step) else await self._onward(request, step)

    async def take(self, request: Request, form: Form) -> Response:
        """Save a step's form, and lead to the next."""
        step = _step_of(request)
        # Providers can always be added, even beside one that a variable names.
        if step is not WizardStep.MODELS and not await self._is_offered(step):
            return await self._onward(request, step)
        saving = (self._save_password, self._save_home, self._make_key, self._save_providers, self._finish)
        try:
            return await saving[step - 1](request, form)
        except HubError as error:
            return await self._render(request, step, error, typed=form, opened=filled_in(form))

    async def test_home(self, request: Request, form: Form) -> Response:
        """Try `ha_url` and `ha_token`, and store nothing."""
        return await _verdict(request, self._try_home(form))

    async def test_model(self, request: Request, form: Form) -> Response:
        """Try a `provider`, and store nothing."""
        return await _verdict(request, self._try_model(form))

    async def _save_password(self, request: Request, form: Form) -> Response:
        await self.account.reset(form.get("username", DEFAULT_USERNAME), confirmed(form, "password"))
        response = await self._taken(request, WizardStep.PASSWORD)
        set_cookie(request, response, SESSION_COOKIE, await self.account.sessions.start())
        return response

    async def _save_home(self, request: Request, form: Form) -> Response:
        await self._try_home(form)
        await self.pairing.set_home(form.get("ha_url"), form.get("ha_token"))
        return await self._taken(request, WizardStep.HOME)

    async def _make_key(self, request: Request, form: Form) -> Response:
        # Reloading the page sends the form again, which must not replace a key that was just copied.
        known = (await self.pairing.read()).api_key
        if known and form.get("replaces") != _mark_of(known):
            return await self._render(request, WizardStep.KEY)
        api_key = await self.pairing.rotate_api_key()
        await self.setup.record(WizardStep.KEY)
        return await self._render(request, WizardStep.KEY, api_key=api_key)

    async def _save_providers(self, request: Request, form: Form) -> Response:
        accounts = []
        for provider in filled_in(form):
            with naming_fields(provider):
                accounts.append(account_in(form, provider))
                await self.accounts.check(accounts[-1])
        for account in accounts:
            await self.accounts.save(account)
        return await self._taken(request, WizardStep.MODELS)

    async def _finish(self, request: Request, _form: Form) -> Response:
        await self.setup.record(WizardStep.FINISH)
        response = redirect(request, HOME)
        set_cookie(request, response, SETUP_COOKIE, "")
        return response

    async def _try_home(self, form: Form) -> str:
        url, token = await self.pairing.candidate(form.get("ha_url"), form.get("ha_token"))
        try:
            async with connect(url, token):
                return f"Home Assistant answers at {url}, and the token is an administrator's."
        except HomeUnreachableError as error:
            raise RejectedError(str(error)) from error

    async def _try_model(self, form: Form) -> str:
        return f"{await self.accounts.try_out(candidate_in(form))} answers."

    async def _is_offered(self, step: WizardStep) -> bool:
        progress = await self.setup.progress()
        return (
            progress.next_after(WizardStep.MODELS) is step
            if step is WizardStep.FINISH
            else step not in progress.skipped
        )

    async def _taken(self, request: Request, step: WizardStep) -> Response:
        await self.setup.record(step)
        return await self._onward(request, step)

    async def _onward(self, request: Request, after: int = 0) -> Response:
        return redirect(request, f"/setup/step/{(await self.setup.progress()).next_after(after):d}")

    async def _render(
        self, request: Request, step: WizardStep, error: HubError | None = None, **values: object
    ) -> Response:
        paired, given = await self.pairing.read(), self.pairing.environment
        shared = {
            "step": step,
            "progress": await self.setup.progress(),
            "username": await self.account.username() or DEFAULT_USERNAME,
            "ha_url": paired.url or "",
            "has_token": bool(paired.token),
            "url_is_variable": bool(given.ha_url),
            "token_is_variable": bool(given.ha_token),
            "api_key": None,
            "key_mark": _mark_of(paired.api_key),
            "model": self.setup.model,
            "usual_models": HOSTED,
            "standings": await self.accounts.standings(),
            "opened": (),
            **pairing_advice(request, self.pairing),
        }
        return await render(request, f"setup/{step.name.lower()}.html", error, **(shared | values))


def _step_of(request: Request) -> WizardStep:
    try:
        return WizardStep(int(request.path_params["n"]))
    except ValueError as error:
        raise NotFoundError(f"The wizard has the steps 1 to {len(WizardStep)}.") from error


def _mark_of(api_key: str | None) -> str:
    return hashlib.sha256((api_key or "").encode()).hexdigest()[:8]


async def _verdict(request: Request, trial: Awaitable[str]) -> Response:
    try:
        verdict = {"status": "ok", "detail": await trial}
    except (InvalidInputError, RejectedError) as error:
        verdict = {"status": "error", "detail": str(error)}
    return await render(request, "setup/tested.html", **verdict) if wants_page(request) else JSONResponse(verdict)
