-- Each is NULL if the turn did not come to it, or was taken before the column existed.
ALTER TABLE traces ADD COLUMN action_hit INTEGER;
ALTER TABLE traces ADD COLUMN routing_hit INTEGER;
ALTER TABLE traces ADD COLUMN rewritten INTEGER;
ALTER TABLE traces ADD COLUMN model_failure TEXT;

CREATE TABLE trace_labels (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    label TEXT NOT NULL,
    folded TEXT NOT NULL
);

-- What lists and analytics need of each turn. No turn writes here: it is filled in later, in batches.
CREATE TABLE digests (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    conversation INTEGER NOT NULL,
    at REAL NOT NULL,
    -- Nobody said it: it came due, or the administrator filled in a form.
    is_errand INTEGER NOT NULL,
    -- With no trace there is no path, outcome or duration. With no error either, the turn was still running.
    path TEXT,
    outcome TEXT,
    error TEXT,
    agents TEXT NOT NULL,
    duration_ms REAL,
    action_hit INTEGER,
    routing_hit INTEGER,
    rewritten INTEGER,
    rewrite_ms REAL,
    -- The text and the speech, folded for searching.
    words TEXT NOT NULL
);
CREATE INDEX digests_by_conversation ON digests (conversation);
CREATE INDEX digests_running ON digests (turn) WHERE path IS NULL AND error IS NULL;
CREATE INDEX requests_by_time ON digests (at, path, outcome, conversation, duration_ms)
    WHERE path NOT IN ('schedule', 'admin');
CREATE INDEX requests_by_agents ON digests (agents, at, path, error, duration_ms, action_hit, routing_hit)
    WHERE path NOT IN ('schedule', 'admin');
CREATE INDEX requests_by_duration ON digests (duration_ms, at, path) WHERE path NOT IN ('schedule', 'admin');
CREATE INDEX lookups_by_time ON digests (at, action_hit, routing_hit) WHERE action_hit NOT NULL OR routing_hit NOT NULL;

-- Every request to a model, whether or not a turn made it.
CREATE TABLE model_calls (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    model TEXT NOT NULL,
    duration_ms REAL NOT NULL,
    first_token_ms REAL,
    prompt_tokens INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL,
    cost_usd REAL,
    failure TEXT
);
CREATE INDEX model_calls_by_time ON model_calls (at);
CREATE INDEX model_calls_by_model ON model_calls (model, at);

INSERT INTO model_calls
SELECT NULL, at, json_extract(value, '$.model'), json_extract(value, '$.duration_ms'), NULL,
    json_extract(value, '$.prompt_tokens'), json_extract(value, '$.completion_tokens'),
    json_extract(value, '$.cost_usd'), json_extract(value, '$.failure')
FROM (
    SELECT heard_at AS at, usage FROM traces JOIN turns ON turns.id = turn
    UNION ALL SELECT at, json_extract(report, '$.usage') FROM cache_validations
), json_each(usage);

CREATE TABLE incidents (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    -- fault: turns that ended with an error and no reply. invalidation: entries that a cache lost.
    kind TEXT NOT NULL,
    -- The error's code, or the cache's tier.
    subject TEXT NOT NULL,
    count INTEGER NOT NULL
);

-- Counted by triggers, so that no way of removing an entry is overlooked. The next batch moves them to `incidents`.
CREATE TABLE cache_losses (
    tier TEXT PRIMARY KEY,
    count INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER cache_entry_removed AFTER DELETE ON cache_entries BEGIN
    INSERT INTO cache_losses VALUES (old.tier, 1) ON CONFLICT (tier) DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER cache_entry_outdated AFTER UPDATE OF basis ON cache_entries WHEN old.basis != new.basis BEGIN
    INSERT INTO cache_losses VALUES (old.tier, 1) ON CONFLICT (tier) DO UPDATE SET count = count + 1;
END
