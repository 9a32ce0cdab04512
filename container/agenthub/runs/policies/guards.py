"""The two guards on a model's answer. They judge each sentence before it is spoken."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agenthub.config.policies import GuardAction, Policies
from agenthub.core.traces import Trace
from agenthub.language.catalogue import Language
from agenthub.wording.flags import Flag, injections, personal_data, unfounded


@dataclass
class Guards:
    """For one answer."""

    policies: Policies
    language: Language
    trace: Trace
    evidence: str | None = None
    """All that the model was shown, if the turn turns on facts that only the hub has."""
    acted: bool = False
    flags: list[Flag] = field(default_factory=list)
    _warned: set[str] = field(default_factory=set)
    _is_blocked: bool = False

    def screen(self, sentence: str) -> str:
        """Give what is said in its place. After one that is blocked, nothing more is."""
        if self._is_blocked:
            return ""
        said = sentence
        if jailbreak := self.policies.response_jailbreak:
            found = injections(sentence) + (personal_data(sentence) if jailbreak.personal_data else [])
            said = self._judged(said, found, "response_jailbreak", jailbreak.action)
        if (hallucination := self.policies.hallucination) and not self._is_blocked:
            found = unfounded(sentence, self.language.vocabulary, evidence=self.evidence, acted=self.acted)
            said = self._judged(said, found, "hallucination", hallucination.action)
        return said

    def enforce(self, sentence: str, guard: str, action: GuardAction) -> str:
        """Give what is said in place of a sentence that was flagged."""
        say = self.language.replies.say
        if action == "block":
            self._is_blocked = True
            return say(f"policies.{guard}.block")
        if action == "note" or guard in self._warned:
            return sentence
        self._warned.add(guard)
        return f"{sentence} {say(f'policies.{guard}.warn')}"

    def _judged(self, sentence: str, found: Sequence[Flag], guard: str, action: GuardAction) -> str:
        if not found:
            return sentence
        self.flags += found
        # The trace names the rules, and not what they found, which may be personal.
        with self.trace.span("guard", policy=guard, verdict=action, rules=[*dict.fromkeys(one.rule for one in found)]):
            return self.enforce(sentence, guard, action)
