"""The routes of profiles and their policies."""

from collections.abc import Iterator, Sequence

from agenthub.api.catalogue import Route
from agenthub.api.manage.plugins import PluginRoutes
from agenthub.api.manage.previews import PreviewRoutes
from agenthub.api.manage.recipes import RecipeRoutes
from agenthub.app.parts import Parts
from agenthub.runs.policies.bindings import Bindings


def profile_routes(parts: Parts, storage: Sequence[Route]) -> Iterator[Route]:
    yield from RecipeRoutes(parts.config_editor, parts.profile_checks).routes()
    bindings = Bindings(parts.turns, parts.profile_checks.stores)
    yield from PluginRoutes(bindings, parts.recoveries, PreviewRoutes(bindings).routes(), storage).routes()
