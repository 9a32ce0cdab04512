"""Turns whatever a provider or litellm raised into a ModelError that is safe to log."""

from collections.abc import Sequence

from agenthub.core.logs import REDACTED
from agenthub.llm.messages import Failure, ModelError

DETAIL_CHARS = 300
QUOTE_CHARS = 12
"""An error that repeats this much of the prompt is quoting it."""

_FAILURES = {401: Failure.DENIED, 402: Failure.DENIED, 403: Failure.DENIED, 408: Failure.SLOW, 429: Failure.BUSY}


def explain(model: str, error: Exception, secrets: Sequence[str], texts: Sequence[str], *, begun: bool) -> ModelError:
    """`texts` are what was sent, and `begun` says that part of an answer had arrived."""
    status = getattr(error, "status_code", None)
    if begun:
        failure = Failure.CUT
    elif isinstance(status, int) and status < 500:
        failure = _FAILURES.get(status, Failure.REJECTED)
    else:
        failure = Failure.UNREACHABLE
    detail = str(error) or type(error).__name__
    for secret in secrets:
        detail = detail.replace(secret, REDACTED)
    detail = detail.strip().partition("\n")[0][:DETAIL_CHARS]
    starts = range(len(detail) - QUOTE_CHARS + 1)
    quote = next((s for s in starts if any(detail[s : s + QUOTE_CHARS] in text for text in texts)), None)
    return ModelError(failure, f"{model}: {detail if quote is None else detail[:quote] + REDACTED}")
