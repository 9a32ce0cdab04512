"""Rules that narrow what Home Assistant's exposure allows."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from agenthub.core.plan import Model

EntityId = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^\s*\w+\.\w+\s*$")]


class VisibilityRule(Model):
    rule_type: Literal[
        "domain_include",
        "domain_exclude",
        "area_include",
        "area_exclude",
        "device_class_include",
        "device_class_exclude",
        "entity_include",
    ]
    rule_value: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]


class Limits(Model):
    actions: tuple[str, ...] | None = Field(default=None, description="The only actions allowed; null allows all")
    visibility: tuple[VisibilityRule, ...] = ()
