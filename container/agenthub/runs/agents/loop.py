"""One team of agents at work on a request. A command takes one answer from the model, and templates tell the result."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from agenthub.actions.definition import Refused
from agenthub.core.results import Outcome, Stop
from agenthub.llm.messages import Completion, Failure, Message, ModelError, Prompt, ToolCall
from agenthub.llm.models import Models
from agenthub.runs.agents.client_tools import ClientTools
from agenthub.runs.agents.coverage import Coverage
from agenthub.runs.agents.prompts import BY_PLACE, PromptInputs, device_line, may_be_for_later, may_mean_many
from agenthub.runs.agents.reading import CallReader, Fault, Planned, Reading
from agenthub.runs.agents.tools import FIND, HAND_OVER, BadCallError, arguments_of, tools_for
from agenthub.runs.agents.voice import Voice, is_a_command
from agenthub.runs.budgets import Held, Taken
from agenthub.runs.driver import drive_plan
from agenthub.runs.policies.shaping import Shaper
from agenthub.runs.run import Called, Paused, Performed, Repeated, Run
from agenthub.runs.transcript import Transcript
from agenthub.understanding.routing.candidates import BYSTANDER, candidates
from agenthub.understanding.routing.checks import Checker
from agenthub.understanding.routing.clues import Clues, gather
from agenthub.understanding.routing.routes import Hints, Route, Router
from agenthub.wording.passages import Passages

_LOGGER = logging.getLogger(__name__)

MOST_CALLS = 12
"""In one answer."""
NO_CALL = "Nothing has been done, because you called no tool. Call one now, or say that you cannot do it."
NOT_RUN = "Not run, because another call was wrong. Send all of them again."
ALONE = "Not run. Call this tool by itself, with a JSON object."
TWICE = "That would change a device twice. Name each device in one call only."


def _is_for_the_model(call: Performed) -> bool:
    """A reading or a tool's output is for a model to put into words. A change that failed is told by the hub."""
    return not call.had_effects or (bool(call.result.data) and call.succeeded)


@dataclass(kw_only=True)
class Loop:
    run: Run
    transcript: Transcript
    models: Models
    router: Router
    route: Route
    inputs: PromptInputs
    clues: Clues
    hints: Hints
    shaper: Shaper
    deadline: float
    part: Sequence[int] | None = None
    """The stretches that it is to see to, if other teams have the rest."""
    opening: Clues | None = None
    """The sentence that led to the question which this one answers."""
    notes: list[str] = field(default_factory=list)
    stand_in: Callable[[], Awaitable[bool]] | None = None
    """May answer in place of a model that fails, and tells whether it did."""
    only_plans: bool = False
    tainted: bool = False
    answers: int = 0
    performed: list[Planned] = field(default_factory=list)
    faultless: bool = True
    """Nothing went wrong, and nothing had to be asked."""
    paused: bool = False
    talked: bool = False
    _exchange: list[Message] = field(default_factory=list)
    _corrected: bool = False
    _has_found: bool = False
    _acted: bool = False
    _failed: bool = False
    """A change was tried, and did not come about."""
    _unspoken: list[str] = field(default_factory=list)
    _head_start: asyncio.Task[tuple[Completion, Voice]] | None = None

    def start_early(self) -> asyncio.Task[tuple[Completion, Voice]]:
        """Ask the model now, and keep its answer until `work` is called."""
        self._head_start = asyncio.create_task(self._ask(holds=True))
        return self._head_start

    def learn(self, note: str, *, of_a_deed: bool = False) -> None:
        """Tell the model what has happened in this run. Nobody vouches for such text."""
        if self._head_start is None:
            self.notes.append(note)
            self.tainted = True
        self._acted |= of_a_deed

    async def work(self, instead_of_failure: str | None = None) -> None:
        say = self.run.situation.language.replies.say
        if self.run.redo and self.run.redo.told:
            self.learn(f"This has been done, and must not be done again: {self.run.redo.told.speech}", of_a_deed=True)
        try:
            while self.answers < self.route.agents[0].max_iterations:
                if self._gives_a_fixed_reply():
                    return
                if self._head_start is None and self.run.entry.is_over_budget:
                    self._hold()
                asking, self._head_start = self._head_start or self._ask(holds=self._should_hold()), None
                if not await self._take(*await asking):
                    return
            self.transcript.stop = Stop.MAX_TURNS
            self._give_up(say("models.unfinished"))
        except ModelError as error:
            _LOGGER.warning("No model answered: %s", error)
            self.run.trace.model_failure = error.failure
            if error.failure is Failure.BUDGET:
                self.transcript.stop = Stop.BUDGET
            untouched = not self.transcript.speech and error.failure is not Failure.CUT
            if untouched and self.stand_in and await self.stand_in():
                self.faultless = False
                if error.failure is not Failure.BUDGET:
                    return
                untouched = False
            own, cause = instead_of_failure if untouched else None, say(f"models.{error.failure}")
            # An outage passes by itself. A spent budget does not, so it is always named.
            self._give_up(f"{own} {cause}" if own and error.failure is Failure.BUDGET else own or cause)
        finally:
            self.shaper.recovery.close()

    def _gives_a_fixed_reply(self) -> bool:
        if reply := self.shaper.fixed_reply(self.route):
            self.transcript.release()
            self.transcript.say(reply, Outcome.ANSWERED)
            self.talked = True
        return bool(reply)

    def resume(self, held: Held) -> None:
        """Go on as the loop that the budget stopped. It knows what it did, and has read what nobody vouches for."""
        lead, entities = self.router.agents.by_id.get(held.lead), self.run.situation.index.entities
        if lead and lead is not self.route.agents[0]:
            self.route = self.router.route(self.clues, self.hints, lead=lead) or self.route
        self.notes, self._exchange, self._unspoken = [*held.notes], [*held.exchange], [*held.unspoken]
        self.performed = [Planned(one.step, tuple(entities(one.entity_ids)), one.has_effects) for one in held.taken]
        self.answers, self._acted, self._failed, self.tainted = held.answers, held.acted, held.failed, True
        if held.acted:
            self.transcript.count(Outcome.FAILED if held.failed else Outcome.ANSWERED)

    def _hold(self) -> None:
        """End the whole turn. One that was written can be carried on from here."""
        if self.run.entry.writing:
            taken = (
                Taken(step=one.step, entity_ids=tuple(each.id for each in one.targets), has_effects=one.has_effects)
                for one in self.performed
            )
            held = Held(
                lead=self.route.agents[0].id,
                first_stretch=self.part[0] if self.part else 0,
                notes=tuple(self.notes),
                exchange=tuple(self._exchange),
                taken=tuple(taken),
                unspoken=tuple(self._unspoken),
                answers=self.answers,
                acted=self._acted,
                failed=self._failed,
            )
            self.run.entry.hold(held)
        self.transcript.say(self.run.situation.language.replies.say("models.conversation_budget"), Outcome.FAILED)
        self.transcript.halt.request(Stop.BUDGET)
        self.transcript.halt.check()

    def _give_up(self, speech: str) -> None:
        """What was read is still worth saying."""
        self.faultless = False
        self._speak_readings()
        self.transcript.release()
        self.transcript.say(speech, Outcome.FAILED)

    def _refusal(self, speech: str) -> str:
        """Most refusals say that nothing has changed, which one team of several cannot know."""
        return speech if speech and self.part is None else self.run.situation.language.replies.say("models.unfinished")

    def _speak_readings(self) -> None:
        for sentence in self._unspoken:
            self.transcript.say(sentence, Outcome.ANSWERED)
        self._unspoken.clear()

    def _is_commanded(self) -> bool:
        return is_a_command(self.clues, self.part)

    def _should_hold(self) -> bool:
        return self._is_commanded() or self._corrected or self._acted

    async def _prompt(self) -> Prompt:
        route, lead, chat = self.route, self.route.agents[0], self.run.situation.config.chat
        # An agent's limits are for speech. A written answer may be longer, and take longer.
        most_tokens, timeout_s = (chat.max_tokens, chat.deadline_s / 2) if self.inputs.written else (0, 0)
        others = [
            one for one in self.router.agents.by_id.values() if one not in route.agents and self.models.has(one.model)
        ]
        by_place, timed = may_mean_many(self.clues), may_be_for_later(self.clues)
        notes = [*self.notes, *([BY_PLACE] if by_place else [])]
        actions = await self.shaper.offered(route, self.clues)
        prompt = Prompt(
            messages=self.shaper.messages(self.inputs, route, notes, self._exchange),
            tools=(*tools_for(actions, others, by_place=by_place, timed=timed), *self._client_tools.by_action.values()),
            model=lead.model,
            temperature=lead.temperature,
            max_tokens=max(most_tokens, *(agent.max_tokens for agent in route.agents)),
            reasoning_effort=lead.reasoning_effort,
            timeout_s=max(timeout_s, lead.timeout_s),
            deadline=self.deadline,
        )
        return self.shaper.finished(prompt, route)

    async def _ask(self, *, holds: bool) -> tuple[Completion, Voice]:
        prompt, lead, trace = await self._prompt(), self.route.agents[0], self.run.trace
        has_seen = self.inputs.informed or self.tainted or self._has_found
        voice = Voice(self.clues, self.transcript, holds, commanded=self._is_commanded(), has_seen=has_seen)
        voice.screen = self.shaper.guards(
            prompt, self.route, self.clues, has_read=self.tainted, acted=self._acted
        ).screen
        if is_written := self.inputs.written and not voice.commanded:
            voice.reader = Passages()
        completion = Completion(text="")
        self.answers += 1
        with trace.span("model", agent=lead.id, tools=[tool.name for tool in prompt.tools]) as details:
            async with self.transcript.halt.waiting(), aclosing(self.models.stream(prompt, trace.usage)) as pieces:
                async for piece in pieces:
                    if isinstance(piece, str):
                        voice.hear(voice.reader.feed(piece))
                    else:
                        completion = piece
            last = voice.reader.end()
            # Half a sentence is not worth hearing.
            is_cut = completion.truncated and not is_written
            voice.hear(last[:-1] if is_cut and (voice.spoken or voice.kept or last[1:]) else last)
            calls = completion.tool_calls or tuple(voice.reader.written_calls)
            details["calls"] = [f"{call.name} {call.arguments}"[:500] for call in calls[:MOST_CALLS]]
        return replace(completion, tool_calls=calls), voice

    async def _take(self, completion: Completion, voice: Voice) -> bool:
        """Act on an answer, and tell whether the model is to be asked again."""
        if not completion.tool_calls:
            is_asked_again = self._take_words(completion, voice)
            if completion.truncated and not is_asked_again:
                self.transcript.stop = Stop.LIMIT
            return is_asked_again
        if self._client_tools.ask_for(completion.tool_calls):
            self._speak_readings()
            self.transcript.ask()
            self.paused, self.faultless = True, False
            return False
        numbered = enumerate(completion.tool_calls[:MOST_CALLS])
        calls = [call if call.id else replace(call, id=f"call_{self.answers}_{at}") for at, call in numbered]
        if any(call.name == HAND_OVER for call in calls) and self._hand_over(calls):
            return True
        readings = self._read(calls)
        faults = [one for one in readings if isinstance(one, Fault)]
        for fault in faults:
            with self.run.trace.span("stopped", reason=fault.advice):
                self.faultless = False
        if faults and not self._corrected and not any(fault.final for fault in faults):
            self._corrected = True
            self._reply(completion, calls, [one.advice if isinstance(one, Fault) else NOT_RUN for one in readings])
            return True
        # After a veto the model has misread the sentence, so its other calls are not trusted either.
        if any(fault.final for fault in faults):
            readings = []
        read_before = len(self._unspoken)
        results = await self._perform(readings)
        if faults or len(completion.tool_calls) > MOST_CALLS:
            say = self.run.situation.language.replies.say
            speech = next((one.speech for one in faults if one.final), faults[0].speech if faults else "")
            partly = self._acted or self.paused
            self._give_up(say("rest_skipped") if partly else self._refusal(speech))
            return False
        reads = len(self._unspoken) > read_before or any(isinstance(one, str) for one in readings)
        if reads and self._coverage.was_looked_up(readings):
            self._speak_readings()
            return False
        if not (self.paused or reads or self._failed) and self._coverage.has_other_wishes():
            voice.finish(beside_calls=True)
        self.talked |= bool(voice.spoken)
        if self.paused or not (reads or self._is_unserved() or self._coverage.owes_an_answer()):
            return False
        self._reply(completion, calls, results)
        return True

    def _read(self, calls: Sequence[ToolCall]) -> list[Reading]:
        checker = Checker(self.clues, self.hints.focus, self.tainted, self.opening)
        reader = CallReader(self.run, self.router, self.route.agents, checker)
        readings, planned = list[Reading](), [*self.performed]
        for call in calls:
            reading = self._answer_itself(call) or reader.read(call)
            if isinstance(reading, list) and any(one.adds_to(other) for one in reading for other in planned):
                reading = Fault(TWICE, self.run.situation.language.replies.say("models.not_done"))
            planned += reading if isinstance(reading, list) else []
            readings.append(reading)
        return readings

    def _answer_itself(self, call: ToolCall) -> str | Fault | None:
        """Give None for a call that stands for an action of the hub's."""
        if call.name == FIND:
            return self._find(call)
        return self.shaper.recall(call) or (ALONE if self._client_tools.action_of(call) else None)

    def _take_words(self, completion: Completion, voice: Voice) -> bool:
        say = self.run.situation.language.replies.say
        acted = self._acted
        silent = not voice.kept and not voice.spoken
        if not acted and not (silent and self._unspoken) and (silent or voice.reader.wrote_a_call or voice.pretends()):
            with self.run.trace.span("stopped", reason=NO_CALL):
                self.faultless = False
            if not self._corrected and not voice.spoken:
                self._corrected = True
                self._exchange += [Message("assistant", completion.text or "..."), Message("user", NO_CALL)]
                return True
            if voice.kept or not voice.spoken:
                key = "models.not_done" if voice.kept or self._is_commanded() else "not_understood"
                self._give_up(self._refusal(say(key)))
            return False
        # No rule could tell every way of saying that what failed went well.
        if not self._failed:
            voice.finish(beside_calls=acted and not self.tainted)
        self.talked |= bool(voice.spoken)
        if not voice.spoken:
            self._speak_readings()
        if voice.ends_with_a_question():
            self.transcript.ask()
        elif acted and self._is_unserved():
            self._unspoken.clear()
            self._give_up(say("rest_skipped"))
        return False

    def _reply(self, completion: Completion, calls: Sequence[ToolCall], results: Sequence[str]) -> None:
        self._exchange.append(Message("assistant", completion.text, tuple(calls)))
        self._exchange += [
            Message("tool", text, tool_call_id=call.id) for call, text in zip(calls, results, strict=True)
        ]

    async def _perform(self, readings: Sequence[Reading]) -> list[str]:
        """Take the steps through the door, and give each call's result for the model."""
        known = {one.deed for one in self.performed if one.has_effects}
        steps = {one.deed: one for reading in readings if isinstance(reading, list) for one in reading}
        fresh = [one for deed, one in steps.items() if deed not in known]
        start = self.run.extend([one.step for one in fresh])
        if self.only_plans and fresh:
            self.paused = True
            return []
        called = await drive_plan(
            self.run,
            self.transcript,
            start=start,
            side_by_side=not self.clues.is_ordered,
            quiet=_is_for_the_model,
        )
        results = {one.deed: self._note(one, result) for one, result in zip(fresh, called, strict=False)}
        return [
            " ".join(results.get(one.deed, "Already done.") for one in reading)
            if isinstance(reading, list)
            else str(reading)
            for reading in readings
        ]

    def _note(self, planned: Planned, called: Called) -> str:
        self.faultless &= isinstance(called, Performed) and called.succeeded
        if isinstance(called, Paused):
            self.paused = True
            return called.question
        if isinstance(called, Repeated):
            self.performed.append(planned)
            self._acted = True
            return "Already done."
        if isinstance(called, Refused):
            return called.speech
        self.performed.append(planned)
        self._acted |= called.had_effects
        self._failed |= called.had_effects and not called.succeeded
        self.tainted |= bool(called.result.data) or not called.had_effects
        if _is_for_the_model(called):
            self._unspoken.append(called.result.speech)
        return called.result.data or called.result.speech

    def _find(self, call: ToolCall) -> str | Fault:
        situation = self.run.situation
        try:
            clues = gather(str(arguments_of(call).get("words", "")), situation)
        except BadCallError as error:
            return Fault(str(error), situation.language.replies.say("models.not_done"))
        found = [one for one in candidates(clues) if one.score >= BYSTANDER + 1]
        self.route, self._has_found = self.router.widened(self.route, self.clues, found), True
        seen = [one for one in found if any(self.router.sees(agent, one.entity) for agent in self.route.agents)]
        return "\n".join(device_line(one.entity, situation, state=True, options=True) for one in seen) or "None found."

    def _hand_over(self, calls: Sequence[ToolCall]) -> bool:
        """Start afresh with the agent that was named, if there is one."""
        arguments = " ".join(call.arguments for call in calls if call.name == HAND_OVER)
        lead = next((one for key, one in self.router.agents.by_id.items() if f'"{key}"' in arguments), None)
        route = lead and self.models.has(lead.model) and self.router.route(self.clues, self.hints, lead=lead)
        if route:
            self.route, self._exchange = route, []
            self.notes += [f"Already done: {self.transcript.speech}"] if self.transcript.speech else []
        return bool(route)

    @property
    def _client_tools(self) -> ClientTools:
        return ClientTools(self.run, self.route.agents[0])

    @property
    def _coverage(self) -> Coverage:
        return Coverage(self.clues, self.part, self.performed, talked=self.talked)

    def _is_unserved(self) -> bool:
        return not (self.run.redo and self.run.redo.told) and self._coverage.is_unserved()
