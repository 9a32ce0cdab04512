"""What the previews of policies take and give."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from agenthub.api.admin.wire import Body, View
from agenthub.config import policies
from agenthub.config.models import LARGEST, ReasoningEffort
from agenthub.config.profiles import ALL_AGENTS

Mode: TypeAlias = Literal["preview", "probe"]
Sentence: TypeAlias = Annotated[str, StringConstraints(max_length=1000)]
Text: TypeAlias = Annotated[str, StringConstraints(max_length=20_000)]


class _Body(Body):
    model_config = ConfigDict(defer_build=True)


class Where(_Body):
    recipe: str = Field(max_length=255)
    decision: str = Field(default=ALL_AGENTS, max_length=255, description="An agent, or * for all")


class Trial(_Body):
    binding: Where | None = None
    configuration: policies.Policy | None = Field(default=None, description="Tried in place of what is bound")

    @model_validator(mode="after")
    def _names_a_policy(self) -> Self:
        if not (self.binding or self.configuration):
            raise ValueError("give a binding, a configuration, or both")
        return self


class Probe(Trial):
    binding: Where
    mode: Mode = "preview"
    language: str = Field(default="", max_length=35)


class Previewed(View):
    mode: Mode = "preview"
    persisted: Literal[False] = False
    backend_calls: bool = Field(default=False, description="Documents were searched, or embeddings asked for")
    enabled: bool


class PromptTrial(Trial):
    configuration: policies.SystemPrompt | None = None
    written: bool = Field(default=False, description="For a chat, and not for speech")


class PromptPreview(Previewed):
    before: str
    after: str


class Params(_Body):
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1, le=LARGEST)
    reasoning_effort: ReasoningEffort | None = None


class ParamsTrial(Trial):
    configuration: policies.RequestParams | None = None
    params: Params | None = Field(default=None, description="By default the agent's own")


class ParamsPreview(Previewed):
    before: Params
    after: Params = Field(description="What is null is not sent")


class HeadersTrial(Trial):
    configuration: policies.HeaderMutation | None = None


class HeaderOperation(View):
    operation: Literal["delete", "update", "add"]
    name: str
    value: str | None = None


class HeadersPreview(Previewed):
    operations: list[HeaderOperation]
    headers: dict[str, str] = Field(description="The extra headers that result. The provider's own are always redacted")


class ReplyTrial(Trial):
    configuration: policies.FastResponse | None = None


class ReplyPreview(Previewed):
    text: str | None


class Said(_Body):
    user: Text
    assistant: Text


class CompressionTrial(Trial):
    configuration: policies.ContextCompression | None = None
    text: Sentence = Field(default="", description="The request, by which sentences are chosen")
    history: list[Said] = Field(default_factory=list, max_length=50, description="The oldest first")
    results: list[Text] = Field(default_factory=list, max_length=12)


class Retained(View):
    key: str
    kind: Literal["history", "result"]
    status: Literal["whole", "shortened", "dropped"]
    chars_before: int
    chars_after: int
    text: str


class CompressionPreview(Previewed):
    history_chars: int | None = None
    result_chars: int | None = None
    targets: list[Retained] = Field(default_factory=list)


class GuardProbe(Probe):
    response: Annotated[str, StringConstraints(max_length=10_000)] = Field(default="", description="A model's answer")
    detected: bool = Field(default=False, description="For a preview: suppose that the rules flag it")


class JailbreakProbe(GuardProbe):
    configuration: policies.ResponseJailbreak | None = None


class HallucinationProbe(GuardProbe):
    configuration: policies.Hallucination | None = None
    fact_check_needed: bool = Field(default=True, description="The turn is about the home, or a result was read")
    context: Text = Field(default="", description="What the model was shown")
    acted: bool = Field(default=False, description="Something was done in the turn")


class Flagged(View):
    rule: str
    text: str


class GuardPreview(Previewed):
    detector: Literal["rules"] = "rules"
    action: policies.GuardAction | None = Field(description="Null if the answer passes")
    flags: list[Flagged] | None = Field(description="Null unless it was probed")
    speech: str


class RagProbe(Probe):
    configuration: policies.Rag | None = None
    text: Sentence = Field(default="", description="The question, for a probe")
    supplied_context: Text = Field(default="", description="For a preview: in place of what would be found")


class Passage(View):
    file_id: str
    source: str
    score: float


class RagPreview(Previewed):
    context: list[str] = Field(description="The lines that are put into the prompt")
    passages: list[Passage]


class _ToolsProbe(Probe):
    text: Sentence = Field(default="", description="Without one, all that the agent may be offered is listed")


class ToolsProbe(_ToolsProbe):
    configuration: policies.Tools | None = None


class SelectionProbe(_ToolsProbe):
    configuration: policies.ToolSelection | None = None


class ToolsPreview(Previewed):
    offered: list[str] = Field(description="Actions")
    blocked: list[str] = Field(description="The agent's actions that the tool policy takes away")
    needs_probe: bool = Field(default=False, description="A selection by meaning has not been made")
