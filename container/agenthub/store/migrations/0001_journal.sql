-- Times are seconds since the epoch. Columns named after a model hold its JSON.

CREATE TABLE secrets (
    name TEXT PRIMARY KEY,
    sealed BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE config_versions (
    version INTEGER PRIMARY KEY,
    saved_at REAL NOT NULL,
    document TEXT NOT NULL
);

CREATE TABLE conversations (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    -- Chosen by the caller, so it is unique only for one owner.
    public_id TEXT NOT NULL,
    extra_system_prompt TEXT,
    recent TEXT NOT NULL,
    updated_at REAL NOT NULL,
    UNIQUE (owner, public_id)
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    chooser TEXT NOT NULL,
    plan TEXT NOT NULL,
    -- running, paused, finished, cancelled, superseded or interrupted
    status TEXT NOT NULL,
    started_at REAL NOT NULL
);
CREATE INDEX runs_by_conversation ON runs (conversation);

-- A turn starts a run, or answers a run's pause.
CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    principal TEXT NOT NULL,
    turn_id TEXT NOT NULL,
    -- A digest of the request without its text, which could give a short code away.
    envelope TEXT NOT NULL,
    -- Anything that may be a code is masked.
    text TEXT NOT NULL,
    masked INTEGER NOT NULL,
    language TEXT NOT NULL,
    device_id TEXT,
    device_name TEXT,
    area_id TEXT,
    heard_at REAL NOT NULL,
    reply TEXT,
    UNIQUE (principal, turn_id)
);
CREATE INDEX turns_by_run ON turns (run);
CREATE INDEX turns_by_device ON turns (device_id, heard_at);

CREATE TABLE calls (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    -- The condition of the step at position n is read at -1 - n.
    position INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    action TEXT NOT NULL,
    has_effects INTEGER NOT NULL,
    entity_ids TEXT NOT NULL,
    -- started, finished or unknown
    status TEXT NOT NULL,
    result TEXT,
    started_at REAL NOT NULL,
    ended_at REAL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

CREATE TABLE pauses (
    conversation INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    run INTEGER NOT NULL UNIQUE REFERENCES runs ON DELETE CASCADE,
    pause TEXT NOT NULL,
    expires_at REAL NOT NULL
);

CREATE TABLE learned_names (
    entity_id TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (entity_id, name)
);

-- Words that the hub has offered to learn as a name. It offers once.
CREATE TABLE offered_names (
    words TEXT PRIMARY KEY
) WITHOUT ROWID;

CREATE TABLE events (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    sequence INTEGER NOT NULL,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    turn INTEGER NOT NULL,
    position INTEGER,
    PRIMARY KEY (run, sequence)
) WITHOUT ROWID
