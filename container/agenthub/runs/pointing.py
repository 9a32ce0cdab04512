"""Words that point at a conversation's files, and that the parser would take as they stand."""

from agenthub.actions.situation import Situation
from agenthub.core.text import words
from agenthub.understanding.codes import MASK, fit_for_a_model
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.turn import HandedOver, Understanding


def unless_about_a_file(understood: Understanding, situation: Situation) -> Understanding:
    """Beside a recipe, "add the ingredients to my list" is for a model. "Add batteries" is still an item."""
    plan, vocabulary = understood.sense, situation.language.vocabulary
    added = [step.args.get("items") for step in plan if step.action == "list.add"] if isinstance(plan, tuple) else []
    items = [said for some in added if isinstance(some, list) for one in some if (said := words(str(one)))]
    if not any(len(one) > 1 and one[0] in vocabulary.common and not vocabulary.groceries[one[1:]] for one in items):
        return understood
    shown = fit_for_a_model(understood.safe_text, situation, ())
    refusal = NotUnderstood(situation.language.replies.say("not_understood"))
    return understood if shown == MASK else Understanding(HandedOver(refusal), shown)
