"""Who may set a conversation's budget to what, and what a spent one refuses."""

import sqlite3
from functools import partial

from pydantic import JsonValue, ValidationError

from agenthub.chat.conversations import Conversations, Query, chat_of
from agenthub.chat.records import ORCHESTRATOR, Budget, Chat
from agenthub.config.document import explain
from agenthub.core.errors import BudgetError, InvalidInputError, NotAllowedError
from agenthub.core.principal import Credential, Permission
from agenthub.runs.budgets import Held


def refuse_if_spent(chat: Chat) -> None:
    if chat.budget and chat.is_spent:
        raise BudgetError(
            "This conversation's budget is used up. Raise it, or start another conversation.",
            details={"spentUsd": chat.spent_usd, **chat.budget.model_dump(by_alias=True)},
        )


def default_budget(conversations: Conversations) -> Query[None]:
    """Give the change that starts a conversation with the household's usual limit."""
    return partial(_store, _usual(conversations))


async def first_budget(
    conversations: Conversations, credential: Credential, agent_id: str, given: JsonValue
) -> Query[None]:
    """Check the budget that a new conversation is to have, and give the change that sets it."""
    budget = await _checked(conversations, agent_id, given)
    _authorize(_usual(conversations), budget, credential)
    return partial(_store, budget)


async def next_budget(
    conversations: Conversations, credential: Credential, chat: Chat, given: JsonValue
) -> Query[None]:
    """The change compares in its own transaction, so that two at once cannot add up to a raise."""
    budget = await _checked(conversations, chat.agent or ORCHESTRATOR, given)

    def change(db: sqlite3.Connection, row: int) -> None:
        now = chat_of(db, row)
        _authorize(now.budget, budget, credential)
        if budget and budget != now.budget and budget.max_cost_usd <= now.spent_usd:
            message = "budget.maxCostUsd: must be above what the conversation has spent"
            raise InvalidInputError(message, case="invalid_budget", details={"spentUsd": now.spent_usd})
        _store(budget, db, row)

    return change


def held_in(db: sqlite3.Connection, conversation: int) -> Held | None:
    row = db.execute("SELECT held FROM budgets WHERE conversation = ? AND held NOT NULL", (conversation,)).fetchone()
    return Held.model_validate_json(row["held"]) if row else None


def _usual(conversations: Conversations) -> Budget | None:
    limit = conversations.turns.lineup.config.budget.conversation_usd
    return Budget(maxCostUsd=limit) if limit else None


async def _checked(conversations: Conversations, agent_id: str, given: JsonValue) -> Budget | None:
    agent, lineup = conversations.agent(agent_id), conversations.turns.lineup
    if given is None:
        return None
    try:
        budget = Budget.model_validate(given)
    except ValidationError as error:
        raise InvalidInputError(f"budget: {explain(error)}", case="invalid_budget") from error
    models = lineup.orchestrator.models
    for model in dict.fromkeys(one.model for one in ([agent] if agent else lineup.agents.by_id.values())):
        if not await models.can_price(model):
            raise InvalidInputError(
                f"The price of {model or models.default}, or of a fallback, is not known. Set it in Settings, Budget.",
                case="budget_unavailable",
            )
    return budget


def _authorize(old: Budget | None, new: Budget | None, credential: Credential) -> None:
    is_raised = old and (new is None or new.max_cost_usd > old.max_cost_usd)
    if is_raised and Permission.ADMIN not in credential.permissions:
        raise NotAllowedError("Only an administrator may raise or remove a budget.", case="budget_forbidden")


def _store(budget: Budget | None, db: sqlite3.Connection, row: int) -> None:
    db.execute(
        "INSERT INTO budgets (conversation, max_usd, on_reach) VALUES (?1, ?2, ?3)"
        " ON CONFLICT (conversation) DO UPDATE SET max_usd = ?2, on_reach = ?3",
        (row, budget and budget.max_cost_usd, budget and budget.on_reach),
    )
