"""What the routing preview and the diagnostics take and give."""

import uuid
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, ConfigDict, Field, StringConstraints, model_validator

from agenthub.api.admin.wire import Body, View
from agenthub.api.voice.wire import LONGEST_TEXT, Short
from agenthub.core.principal import Credential, Principal
from agenthub.insights.diagnostics import routing, scores, signals
from agenthub.insights.diagnostics.bindings import Binding
from agenthub.runs.hearing import Turn

_OTHER_MEDIA = frozenset({"image", "images", "image_url", "audio", "audios", "audio_url", "input_audio"})


def _is_text(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    if text.startswith(("data:image/", "data:audio/")):
        raise ValueError("must be text, as the hub has no model for images or audio")
    return text


Text: TypeAlias = Annotated[str, StringConstraints(min_length=1), AfterValidator(_is_text)]
"""Its limit is a setting. It is not trimmed, since offsets count from its first byte."""
Texts: TypeAlias = Annotated[list[Text], Field(min_length=1)]
Name: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255)]
TaskType: TypeAlias = Literal["intent", "pii", "security", "fact-check", "user-feedback", "combined"]


class _Body(Body):
    model_config = ConfigDict(defer_build=True, str_strip_whitespace=False)


class InRecipe(_Body):
    recipe: Name | None = Field(default=None, description="A profile's key, or one of its names")

    @model_validator(mode="before")
    @classmethod
    def _only_text(cls, given: object) -> object:
        if isinstance(given, dict) and any(given.get(key) for key in _OTHER_MEDIA):
            raise ValueError("send only text, as the hub has no model for images or audio")
        return given

    def as_turn(self, credential: Credential) -> Turn:
        """Give a turn that has all but its text."""
        return Turn(text="", principal=Principal(credential=credential), turn_id=uuid.uuid4().hex)


class PreviewContext(_Body):
    session_id: Short | None = Field(default=None, description="The conversation_id of a conversation to go on from")
    sampling_seed: int | None = Field(default=None, description="Routing draws no lots, so all seeds give the same")


class Spoken(InRecipe):
    """The speaker is named as in a turn."""

    language: Short | None = None
    device_id: Short | None = None
    satellite_id: Short | None = None
    area_id: Short | None = None
    area_name: Short | None = None
    user_id: Short | None = None
    profile: Name | None = Field(default=None, description="A name from /v1/models")
    local_only: bool = False
    extra_system_prompt: str | None = None
    preview_context: PreviewContext | None = None

    @model_validator(mode="after")
    def _names_one_profile(self) -> Self:
        if self.recipe and self.profile:
            raise ValueError("give a recipe or a profile, and not both")
        return self

    def as_turn(self, credential: Credential) -> Turn:
        place = self.model_dump(include={"device_id", "satellite_id", "area_id", "area_name"})
        return Turn(
            text="",
            principal=Principal(credential=credential, user_id=self.user_id, **place),
            turn_id=uuid.uuid4().hex,
            conversation_id=(self.preview_context.session_id or None) if self.preview_context else None,
            **self.model_dump(include={"language", "profile", "local_only", "extra_system_prompt"}),
        )


class PreviewRequest(Spoken):
    text: Text = Field(description=f"As for a turn, at most {LONGEST_TEXT} characters")


class Utterance(Spoken):
    text: Text


class Utterances(Spoken):
    texts: Texts
    task_type: TaskType = "intent"


class CommandPair(Spoken):
    premise: Text
    hypothesis: Text


class TextsToEmbed(InRecipe):
    text: Text | None = None
    texts: Texts | None = None

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if bool(self.text) == bool(self.texts):
            raise ValueError("give either text or texts")
        return self


class TextPair(InRecipe):
    text1: Text
    text2: Text


class TextCandidates(InRecipe):
    query: Text
    candidates: Texts
    top_k: int | None = Field(default=None, ge=1, description="All, if it is left out")


class BoundUtterance(Utterance):
    recipe: Name
    binding: Name


class BoundTexts(TextsToEmbed):
    recipe: Name
    binding: Name


class BoundDocuments(Spoken):
    recipe: Name
    binding: Name
    query: Text
    documents: Texts = Field(description="Ids, names or aliases of entities")


class Combined(View):
    intent: routing.Intent
    pii: signals.PersonalData
    security: signals.Security


Classified: TypeAlias = (
    routing.Intent | signals.PersonalData | signals.Security | signals.FactCheck | signals.UserFeedback | Combined
)


class Batch(View):
    task_type: TaskType
    results: list[Classified] = Field(description="In the order of the texts")


class Invoked(View):
    binding: Binding


class Embedding(View):
    index: int
    embedding: list[float]


class Embeddings(Invoked):
    dimension: int
    embeddings: list[Embedding] = Field(description="Each has the length 1")


class Similarity(Invoked):
    similarity: float = Field(description="The cosine")


class SimilarText(View):
    index: int
    text: str
    similarity: float


class SimilarTexts(Invoked):
    matches: list[SimilarText] = Field(description="The closest first")


class PreparedBindings(View):
    recipe: str
    bindings: list[Binding]


class LabelShares(Invoked):
    labels: list[scores.Share]


class LabelScores(Invoked):
    threshold: float
    labels: list[scores.Points]


class TokenSpans(Invoked):
    spans: list[signals.TextSpan]


class Reranked(Invoked):
    results: list[scores.Relevance] = Field(description="In the order of the documents")
