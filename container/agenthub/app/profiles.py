"""The routes of profiles and their policies."""

from collections.abc import Iterator, Sequence
from functools import partial

from agenthub.access.home_users import user_names
from agenthub.api.catalogue import Route
from agenthub.api.manage.plugins import PluginRoutes
from agenthub.api.manage.previews import PreviewRoutes
from agenthub.api.manage.recipes import RecipeRoutes
from agenthub.app.parts import Parts
from agenthub.files.vector_stores import VectorStores
from agenthub.runs.policies.bindings import Bindings
from agenthub.runs.recipes import Recipes


def profile_routes(parts: Parts, storage: Sequence[Route]) -> Iterator[Route]:
    stores = VectorStores(parts.library)
    yield from RecipeRoutes(parts.config_editor, Recipes(parts.turns, stores, partial(user_names, parts.link))).routes()
    bindings = Bindings(parts.turns, stores)
    yield from PluginRoutes(bindings, parts.recoveries, PreviewRoutes(bindings).routes(), storage).routes()
