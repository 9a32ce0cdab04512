-- A conversation gets its row with its first cost, or with a limit.
CREATE TABLE budgets (
    conversation INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    spent_usd REAL NOT NULL DEFAULT 0,
    max_usd REAL,
    -- pause or stop
    on_reach TEXT,
    -- Where the newest turn stood when the limit stopped it.
    held TEXT
);

INSERT INTO budgets (conversation, spent_usd)
SELECT conversation, total(json_extract(value, '$.cost_usd')) AS spent
FROM traces JOIN turns ON turns.id = turn JOIN runs ON runs.id = run, json_each(usage)
GROUP BY conversation HAVING spent > 0;

-- The work itself is in the journal. A row holds what is still to be begun, and the status that was last told.
CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    conversation INTEGER NOT NULL UNIQUE REFERENCES conversations ON DELETE CASCADE,
    -- Anything that may be a code is masked, here and in the job and the comments.
    input TEXT NOT NULL,
    metadata TEXT NOT NULL,
    callback_url TEXT,
    -- Its input or its latest comment, with the key of the turn that takes it.
    job TEXT NOT NULL,
    status TEXT NOT NULL,
    -- The turn that the status is of.
    turn INTEGER,
    error TEXT,
    created_at REAL NOT NULL,
    updated_at REAL NOT NULL,
    started_at REAL,
    completed_at REAL
);

CREATE TABLE task_comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    content TEXT NOT NULL,
    metadata TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX task_comments_by_task ON task_comments (task);

CREATE TABLE task_notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    -- callback or owner
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    -- NULL once it is delivered or given up.
    due REAL,
    -- Why the last try failed.
    problem TEXT
);
CREATE INDEX task_notices_by_task ON task_notices (task);
CREATE INDEX task_notices_due ON task_notices (due) WHERE due NOT NULL
