CREATE TABLE admin_account (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    username TEXT NOT NULL,
    password_hash TEXT NOT NULL
);

CREATE TABLE sessions (
    digest BLOB PRIMARY KEY,
    -- 'admin', or 'setup' for a browser that gave the wizard's code.
    kind TEXT NOT NULL,
    expires_at REAL NOT NULL
) WITHOUT ROWID;

CREATE TABLE setup_steps (
    step INTEGER PRIMARY KEY,
    taken_at REAL NOT NULL
);
