"""Tidies a field as people type it, before it is validated."""

from typing import Annotated, TypeAlias

from pydantic import BeforeValidator

LOWER = BeforeValidator(lambda text: text.strip().lower() if isinstance(text, str) else text)
UPPER = BeforeValidator(lambda text: text.strip().upper() if isinstance(text, str) else text)
BLANK_IS_NULL = BeforeValidator(lambda text: text.strip() or None if isinstance(text, str) else text)

Clearable: TypeAlias = Annotated[str | None, BLANK_IS_NULL]
"""A form sends blank text for what is to be cleared."""
