"""Tidies a field as people type it, before it is validated."""

from pydantic import BeforeValidator

LOWER = BeforeValidator(lambda text: text.strip().lower() if isinstance(text, str) else text)
UPPER = BeforeValidator(lambda text: text.strip().upper() if isinstance(text, str) else text)
BLANK_IS_NULL = BeforeValidator(lambda text: text.strip() or None if isinstance(text, str) else text)
