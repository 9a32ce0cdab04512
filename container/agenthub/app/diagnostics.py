"""The routing preview, diagnostics, inventory and their metrics."""

from collections.abc import Iterator

from agenthub.api.catalogue import Route
from agenthub.api.manage.classifiers import ClassifierRoutes
from agenthub.api.manage.diagnosing import Diagnosing
from agenthub.api.manage.inventory import InventoryRoutes
from agenthub.api.manage.model_tasks import ModelTaskRoutes
from agenthub.app.parts import Parts


def diagnostics_routes(parts: Parts) -> Iterator[Route]:
    diagnosing = Diagnosing(parts.turns)
    yield from ClassifierRoutes(diagnosing).routes()
    yield from ModelTaskRoutes(diagnosing).routes()
    yield from InventoryRoutes(diagnosing, parts.analytics).routes()
