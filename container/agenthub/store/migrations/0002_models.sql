CREATE TABLE traces (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    -- answer, local, cache or model
    path TEXT NOT NULL,
    agents TEXT NOT NULL,
    duration_ms REAL NOT NULL,
    spans TEXT NOT NULL,
    -- One item for each request to a model.
    usage TEXT NOT NULL
);

CREATE TABLE cache_entries (
    -- routing or action
    tier TEXT NOT NULL,
    -- A digest of the sentence and its language.
    id TEXT NOT NULL,
    -- The room in which the entry holds: * for any, and empty for a speaker in none.
    area_id TEXT NOT NULL,
    text TEXT NOT NULL,
    language TEXT NOT NULL,
    agents TEXT NOT NULL,
    plan TEXT NOT NULL,
    -- A digest of the home and the agents that it was made for.
    basis TEXT NOT NULL,
    hits INTEGER NOT NULL,
    created_at REAL NOT NULL,
    used_at REAL NOT NULL,
    validated_at REAL,
    PRIMARY KEY (tier, id, area_id)
) WITHOUT ROWID;
CREATE INDEX cache_entries_by_use ON cache_entries (tier, used_at);

CREATE TABLE cache_validations (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    report TEXT NOT NULL
)
