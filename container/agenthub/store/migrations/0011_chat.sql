-- Of a written turn's first event, what its sender asked for. Of a pause, the question.
ALTER TABLE events ADD COLUMN detail TEXT;

-- The ids of turns whose conversation was deleted, so that a late retry still does nothing.
CREATE TABLE erased_turns (
    principal TEXT NOT NULL,
    turn_id TEXT NOT NULL,
    heard_at REAL NOT NULL,
    PRIMARY KEY (principal, turn_id)
) WITHOUT ROWID;

-- What the chat API adds to a conversation. No spoken turn writes to the tables from here on.
CREATE TABLE chats (
    conversation INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    created_at REAL NOT NULL,
    -- NULL is the orchestrator.
    agent TEXT,
    title TEXT,
    metadata TEXT NOT NULL DEFAULT '{}',
    client_tools TEXT NOT NULL DEFAULT '[]',
    pinned_at REAL,
    changed_at REAL NOT NULL DEFAULT 0,
    -- It was made or continued in writing, so retention takes it whole or not at all.
    is_written INTEGER NOT NULL DEFAULT 0,
    last_seq INTEGER NOT NULL DEFAULT 0,
    stop_reason TEXT
);

-- This and the next three are an index to the journal. `chat/ledger.py` fills them from its events.
CREATE TABLE chat_turns (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    conversation INTEGER NOT NULL,
    run INTEGER NOT NULL,
    -- The last of the run's events that has been entered.
    sequence INTEGER NOT NULL,
    -- The turn that brought the first version of the message which this one serves.
    root INTEGER NOT NULL,
    opening TEXT NOT NULL,
    after_seq INTEGER NOT NULL,
    -- NULL while it runs.
    stop_reason TEXT,
    -- It was edited or regenerated away. The journal keeps what it did, and no model is shown it.
    is_withdrawn INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX chat_turns_by_conversation ON chat_turns (conversation);

-- A message's text is its turn's sentence, or its turn's reply.
CREATE TABLE chat_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL,
    turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    role TEXT NOT NULL,
    at REAL NOT NULL,
    metadata TEXT NOT NULL,
    UNIQUE (turn, role)
);
CREATE INDEX chat_messages_by_conversation ON chat_messages (conversation);

CREATE TABLE chat_events (
    conversation INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    type TEXT NOT NULL,
    at REAL NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (conversation, seq)
) WITHOUT ROWID;
CREATE INDEX chat_events_by_turn ON chat_events (turn);

CREATE TABLE chat_actions (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    conversation INTEGER NOT NULL,
    id TEXT NOT NULL UNIQUE,
    pause TEXT NOT NULL,
    asked_at REAL NOT NULL,
    expires_at REAL NOT NULL,
    status TEXT NOT NULL
);
CREATE UNIQUE INDEX chat_actions_pending ON chat_actions (conversation) WHERE status = 'pending';

CREATE TABLE remembered_approvals (
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    action TEXT NOT NULL,
    -- What the approval binds to: `Pause.binding`.
    binding TEXT NOT NULL,
    PRIMARY KEY (conversation, action, binding)
) WITHOUT ROWID;

-- What somebody thought of a turn's reply.
CREATE TABLE feedback (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    -- up or down
    rating TEXT NOT NULL,
    reasons TEXT NOT NULL,
    comment TEXT,
    created_at REAL NOT NULL,
    updated_at REAL NOT NULL
)
