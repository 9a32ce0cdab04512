"""The config section for previews and diagnostics."""

from pydantic import Field

from agenthub.core.plan import Model


class DiagnosticsConfig(Model):
    max_input_chars: int = Field(default=4000, ge=1, le=10_000, description="For one text that is classified")
    max_batch_size: int = Field(default=100, ge=1, le=1000, description="How many texts or pairs one request may have")
    preview_timeout_s: float = Field(default=10, gt=0, le=120, description="The deadline of a routing preview")
    workers: int = Field(default=2, ge=1, le=16, description="How many previews, and how many other calls, run at once")
    redact_traces: bool = Field(default=True, description="Mask personal data where traces are read or exported")
