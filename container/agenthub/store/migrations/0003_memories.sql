-- What people have asked the hub to remember. Retention does not apply.
CREATE TABLE memories (
    id INTEGER PRIMARY KEY,
    -- household, or user:<id>
    owner TEXT NOT NULL,
    text TEXT NOT NULL,
    -- The text without case, accents or punctuation.
    wording TEXT NOT NULL,
    created_at REAL NOT NULL,
    UNIQUE (owner, wording)
)
