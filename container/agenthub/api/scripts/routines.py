"""An administrator's routines, and the integration's service that runs one."""

from fastapi import Request
from pydantic import Field, JsonValue

from agenthub.api.access import RateLimit
from agenthub.api.admin.wire import View, admin
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.integration.wire import Asked, Id, integration
from agenthub.config.routines import Routine, Wording
from agenthub.core.errors import InvalidInputError, NotFoundError
from agenthub.core.principal import Principal
from agenthub.scripting.routines import Routines
from agenthub.scripting.scripts import Caller, Scripts


class Saved(Routine):
    id: str


class AllRoutines(View):
    routines: list[Saved]


class RoutineCall(Asked):
    turn_id: Id = Field(description="The integration finds the caller's context by it. It can be used once")
    routine: Wording = Field(description="Its name or its id")
    data: dict[str, JsonValue] = Field(default_factory=dict)
    area_id: Id | None = None


class Ran(View):
    status: str = Field(description="completed, interrupted or failed")
    speech: str
    data: JsonValue
    error: str | None
    conversation_id: str = Field(description="A question can be answered in it")


def routine_routes(routines: Routines, scripts: Scripts, rate: RateLimit) -> list[Route]:
    def saved(key: str) -> Saved:
        return Saved(id=key, **dict(routines.all[key]))

    async def list_routines() -> AllRoutines:
        """The saved scripts, by name."""
        return AllRoutines(routines=sorted(map(saved, routines.all), key=lambda one: one.name.casefold()))

    async def read_routine(routine: str) -> Saved:
        """One routine, by its id or its name."""
        return saved(routines.key_of(routine))

    async def create_routine(body: Routine) -> Saved:
        """Save a new routine. A syntax error, or a name or sentence that is taken, is refused."""
        return saved(await routines.save(body))

    async def replace_routine(routine: str, body: Routine) -> Saved:
        """Replace a routine. A run that waits for an answer goes on with the script that it began with."""
        return saved(await routines.save(body, routines.key_of(routine)))

    async def delete_routine(routine: str) -> AllRoutines:
        """Delete a routine, and give those that are left."""
        await routines.remove(routines.key_of(routine))
        return await list_routines()

    async def run_routine(body: RoutineCall, request: Request) -> Ran:
        """Run a routine. Whatever is risky in it waits for an approval."""
        rate.spend(request)
        credential = credential_of(request)
        who = Principal(credential=credential, user_id=body.user_id, area_id=body.area_id)
        caller = Caller(principal=who, language=body.language, turn_id=body.turn_id)
        try:
            key = routines.key_of(body.routine)
        except NotFoundError as missing:
            # To the integration, a 404 means that the hub is too old for the route.
            raise InvalidInputError(f"routine: {missing}") from missing
        report = await scripts.run_routine(caller, key, body.data)
        progress = report.progress
        error = str(progress.failure) if progress.failure else None
        return Ran(
            status=report.status, speech=progress.speech, data=progress.data, error=error, conversation_id=report.id
        )

    return [
        admin("GET", "/routines", list_routines),
        admin("POST", "/routines", create_routine, status=201),
        admin("GET", "/routines/{routine}", read_routine),
        admin("PUT", "/routines/{routine}", replace_routine),
        admin("DELETE", "/routines/{routine}", delete_routine),
        integration("POST", "/routine", run_routine),
    ]
