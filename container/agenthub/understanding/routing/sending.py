"""Tells whether a sentence may ask for a message, and holds a model's message against it."""

from collections.abc import Iterator

from agenthub.core.plan import Step
from agenthub.core.text import words
from agenthub.delivery.recipients import TABLE, Directory, Recipient, Sort
from agenthub.language.cues import Cue
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.moods import Mood
from agenthub.understanding.routing.rulings import Ruling, Verdict, Veto

SEND_AGENT = "send-agent"
LONGEST_NAME_WORDS = 3
_VERBS = ("tell", "announce", "write", "send", "half", "hints")


def may_be_a_message(clues: Clues) -> bool:
    """It needs a verb for sending, and somebody to send to."""
    if all(_ends_a_command(span, clues) for span in _tagged(clues, *_VERBS)):
        return False
    sorts = {recipient.sort for _, recipient in _recipients(clues)}
    if _tagged(clues, "announce", "note", "phone", "for_me") or sorts - {Sort.ME, Sort.PLACE, Sort.DEVICE}:
        return True
    to_me = {span.start for span, recipient in _recipients(clues) if recipient.sort is Sort.ME}
    tells_others = any(span.stop not in to_me for span in _tagged(clues, "tell", "hints"))
    return (Sort.PLACE in sorts and tells_others) or (bool(to_me) and bool(_tagged(clues, "send", "write")))


def may_address_a_stranger(clues: Clues) -> bool:
    """A word that the hub does not know, after a verb for telling, may be somebody's name."""
    after = (range(span.stop, len(clues.sentence.words)) for span in _tagged(clues, "tell", "write", "hints"))
    return any(clues.is_strange(at) for rest in after for at in rest)


def check_message(step: Step, clues: Clues, *, tainted: bool) -> Iterator[Ruling]:
    """It goes unasked only if the speaker gave the order, the recipients and the words."""
    say, said = clues.situation.language.replies.say, clues.sentence.words
    if not may_be_a_message(clues):
        yield Veto(say("models.not_asked")) if tainted else Verdict.ASK
        return
    text, verb = words(str(step.args.get("text", ""))), _tagged(clues, *_VERBS)[0].start
    known = {at for span in _tagged(clues, "saying") for at in span}
    cues = clues.situation.language.vocabulary.cues
    negations = [at for at in range(len(said)) for _, found in cues.at(said, at) if Cue.NEGATION in found]
    negations = [at for at in negations if at not in known and said[at] not in text]
    own = next((one for one in clues.stretches if verb in one.span), None)
    if own and any(own.span.start <= at < verb for at in negations):
        yield Veto(say("models.not_asked"))
    if any(at < verb for at in clues.sentence.guarded) and any(one.mood is Mood.LATER for one in clues.stretches):
        yield Veto(say("messages.only_now"))
    is_an_order = own is not None and own.mood is not Mood.ASKS and (own.lead >= verb or own.outright)
    if tainted or negations or clues.sentence.guarded or not is_an_order or not _is_as_said(step, clues):
        yield Verdict.ASK


def _ends_a_command(span: range, clues: Clues) -> bool:
    """The "an" of "mach das Licht an" is no verb for sending without its "sag"."""
    said = clues.sentence.words
    return span.start == len(said) - 1 and any(clues.situation.language.vocabulary.cues.at(said, span.start))


def _is_as_said(step: Step, clues: Clues) -> bool:
    directory, said = Directory(clues.situation), clues.sentence.words
    text, names = words(str(step.args.get("text", ""))), step.args.get("to")
    wanted = [directory.identify(words(str(name))) for name in (names if isinstance(names, list) else ())]
    named = [recipient for span, recipient in _recipients(clues) if not set(said[span.start : span.stop]) <= set(text)]
    if not named and _tagged(clues, "announce") and not (clues.absent or _has_strange_words(clues, text)):
        named = [Recipient(Sort.EVERYONE)]
    if _tagged(clues, "except") or step.args.get("without") or not all(one in named for one in wanted):
        return False
    if Recipient(Sort.EVERYONE) in wanted and (clues.absent or any(one.sort is Sort.PLACE for one in named)):
        return False
    # What a model wrote for the speaker's own phone reaches nobody else.
    if all(one and one.sort is Sort.ME for one in wanted):
        return True
    return not step.args.get("list_name") and f" {' '.join(text)} " in f" {' '.join(said)} "


def _has_strange_words(clues: Clues, text: tuple[str, ...]) -> bool:
    """Outside the message, one may be a recipient that the hub does not know."""
    known = {at for span in _tagged(clues, *_VERBS, "note", "that", "saying") for at in span}
    return any(
        clues.is_strange(at) and at not in known and word not in text for at, word in enumerate(clues.sentence.words)
    )


def _tagged(clues: Clues, *wanted: str) -> list[range]:
    table, said = clues.situation.language.vocabulary.times.tables[TABLE], clues.sentence.words
    return [range(at, end) for at in range(len(said)) for end, tags in table.at(said, at) if tags.intersection(wanted)]


def _recipients(clues: Clues) -> Iterator[tuple[range, Recipient]]:
    directory, said = Directory(clues.situation), clues.sentence.words
    for start in range(len(said)):
        for end in range(start + 1, min(start + LONGEST_NAME_WORDS, len(said)) + 1):
            if recipient := directory.identify(said[start:end]):
                yield range(start, end), recipient
