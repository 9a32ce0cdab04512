"""Home Assistant's response templates for one language, rendered in a sandbox."""

import logging
from collections.abc import Mapping

from jinja2 import Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

_LOGGER = logging.getLogger(__name__)


class Responses:
    def __init__(self, errors: Mapping[str, str], intents: Mapping[str, Mapping[str, str]]) -> None:
        self._errors, self._intents = errors, intents
        self._compiled: dict[str, Template] = {}
        self._environment = ImmutableSandboxedEnvironment(extensions=["jinja2.ext.loopcontrols"])
        self._environment.filters["round"] = _round

    def error(self, key: str, /, **values: object) -> str | None:
        return self._render(self._errors.get(key), values)

    def answer(self, intent: str, key: str, /, **values: object) -> str | None:
        return self._render(self._intents.get(intent, {}).get(key), values)

    def _render(self, source: str | None, values: Mapping[str, object]) -> str | None:
        """Return None for a template that is missing, broken or silent: the caller has words of its own."""
        if not source:
            return None
        try:
            if source not in self._compiled:
                self._compiled[source] = self._environment.from_string(source)
            return " ".join(self._compiled[source].render(values).split()) or None
        except (TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            _LOGGER.debug("A response template failed: %s", error)
            return None


def _round(value: float | str, precision: int = 0) -> float:
    """Round as Home Assistant does, to "21" and not "21.0"."""
    return round(float(value), precision or None)
