"""Profiles, which this API calls recipes, and the names by which a turn can ask for one."""

import re
from dataclasses import dataclass
from typing import Literal

from fastapi import Request, Response
from pydantic import Field, JsonValue, model_validator

from agenthub.actions.profiles import profile_named, profiles_of
from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route
from agenthub.api.manage.wire import manage
from agenthub.api.manage.writing import IfMatch, Outlook, Remark, Writer, Written, config_write, shown, tag
from agenthub.config.document import Config
from agenthub.config.drafts import Fault, refusal
from agenthub.config.editor import ConfigEditor, Document, Proposal
from agenthub.config.profiles import DEFAULT_PROFILE, Profile, as_name
from agenthub.core.errors import ConflictError, InvalidInputError
from agenthub.core.principal import Permission
from agenthub.runs.profile_checks import ProfileChecks

_ECHOED = ("name", "is_default", "warnings")


class SentRecipe(Profile):
    """What was read can be sent back as it is."""

    @model_validator(mode="before")
    @classmethod
    def _without_echoes(cls, given: object) -> object:
        return {key: one for key, one in given.items() if key not in _ECHOED} if isinstance(given, dict) else given


class Recipe(Profile):
    name: str
    is_default: bool
    warnings: list[Remark]


class KnownModel(View):
    name: str
    is_in_the_house: bool


class RecipeList(View):
    recipes: list[Recipe]
    models: list[KnownModel] = Field(description="Those that the config names")


class Candidate(Body):
    name: str
    recipe: SentRecipe


class Checked(Outlook):
    recipe: Recipe = Field(description="As it would be stored")


class Entrypoint(View):
    id: str = Field(description="A turn gives it as its `profile`")
    object: Literal["model"] = "model"
    created: int = Field(description="When the config was last saved")
    owned_by: Literal["ha-agenthub"] = "ha-agenthub"
    recipe: str


class Entrypoints(View):
    object: Literal["list"] = "list"
    data: list[Entrypoint]


@dataclass(frozen=True)
class RecipeRoutes:
    editor: ConfigEditor
    checks: ProfileChecks

    def routes(self) -> list[Route]:
        reading = Permission.CONFIG_READ
        return [
            manage("GET", "/config/recipes", reading, self.listed),
            manage("POST", "/config/recipes/validate", reading, self.validate, only_reads=True),
            manage("GET", "/config/recipes/{name}", reading, self.read),
            config_write("PUT", "/config/recipes/{name}", self.put, "recipe.put"),
            config_write("DELETE", "/config/recipes/{name}", self.delete, "recipe.delete"),
            Route("GET", "/v1/models", Permission.DOCS_READ, self.names),
        ]

    async def listed(self, request: Request, response: Response) -> RecipeList:
        """List the default profile and the others, with their entrypoints."""
        tag(response, stored := await self.editor.stored())
        return RecipeList(
            recipes=[await self._view(key, one, request) for key, one in profiles_of(stored.config).items()],
            models=[KnownModel(name=name, is_in_the_house=local) for name, local in self.checks.models.items()],
        )

    async def read(self, name: str, request: Request, response: Response) -> Recipe:
        """Give one profile."""
        tag(response, stored := await self.editor.stored())
        (chosen,) = profile_named(name, stored.config).chosen
        return await self._view(chosen.key, chosen.profile, request)

    async def validate(self, body: Candidate, request: Request) -> Checked:
        """Check a profile, and tell what storing it would change."""
        key, proposal = await self._proposal(body.name, body.recipe)
        draft = await self.editor.plan(proposal)
        recipe = await self._view(key, draft.candidate.config.profiles[key], request)
        return Checked(**dict(Outlook.of(draft, request)), recipe=recipe)

    async def put(
        self, name: str, recipe: SentRecipe, request: Request, response: Response, if_match: IfMatch = None
    ) -> Written:
        """Create or replace a profile.

        Rooms, satellites and users may be given by their names.
        """
        key, proposal = await self._proposal(name, recipe)
        written = await Writer(self.editor).write(proposal, if_match, request, response)
        written.warnings += _remarks(key, list(self.checks.remarks(key, recipe)))
        return written

    async def delete(self, name: str, request: Request, response: Response, if_match: IfMatch = None) -> Written:
        """Delete a profile that nothing chooses."""

        def without(stored: Document) -> JsonValue:
            (chosen,) = profile_named(name, Config.model_validate(stored)).chosen
            if chosen.key == DEFAULT_PROFILE:
                raise ConflictError("The default profile cannot be deleted. An empty one has no limits.")
            if any(chosen.profile.entrypoints.pairs()):
                raise ConflictError("Deleting it would lift the limits of its entrypoints. Remove those first.")
            del stored["profiles"][chosen.key]
            return stored

        return await Writer(self.editor).write(Proposal(without), if_match, request, response)

    async def names(self) -> Entrypoints:
        """List the names by which a turn can ask for a profile."""
        config, latest = self.editor.live.config, await self.editor.history(before=None, most=1)
        created = int(latest[0].saved_at.timestamp()) if latest else 0
        named = {name: key for key, one in config.profiles.items() for name in one.entrypoints.names}
        pairs = {DEFAULT_PROFILE: DEFAULT_PROFILE, **named}.items()
        return Entrypoints(data=[Entrypoint(id=name, created=created, recipe=key) for name, key in pairs])

    async def _proposal(self, name: str, sent: Profile) -> tuple[str, Proposal]:
        """What has gone from the home since it was stored does not stand in the way of another change."""
        before = (await self.editor.stored()).config.profiles
        if not re.fullmatch("[a-z0-9_-]{1,63}", key := name if name in before else as_name(name)):
            raise InvalidInputError("name: must have 1 to 63 Latin letters or digits")
        profile, old = await self.checks.tidied(sent), await self.checks.unknown(before.get(key, Profile()))
        if faults := [fault for fault in await self.checks.unknown(profile) if fault not in old]:
            raise refusal(faults)
        dumped = profile.model_dump(mode="json")
        return key, Proposal(lambda stored: stored | {"profiles": stored["profiles"] | {key: dumped}})

    async def _view(self, key: str, profile: Profile, request: Request) -> Recipe:
        warnings = _remarks(key, [*await self.checks.unknown(profile), *self.checks.remarks(key, profile)])
        visible = Profile.model_validate(shown(request, profile.model_dump(mode="json"), ("profiles", key)))
        return Recipe(**dict(visible), name=key, is_default=key == DEFAULT_PROFILE, warnings=warnings)


def _remarks(key: str, faults: list[Fault]) -> list[Remark]:
    return [Remark(path=".".join(("profiles", key, *keys)), message=message) for keys, message in faults]
