CREATE TABLE tokens (
    digest BLOB NOT NULL UNIQUE,
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    user_id TEXT,
    user_name TEXT,
    created_at REAL NOT NULL,
    last_used_at REAL
) WITHOUT ROWID;

CREATE TABLE audit (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    timestamp TEXT NOT NULL,
    action TEXT NOT NULL,
    description TEXT NOT NULL,
    method TEXT NOT NULL,
    path TEXT NOT NULL,
    permission TEXT,
    status INTEGER NOT NULL,
    principal TEXT NOT NULL,
    principal_name TEXT NOT NULL,
    role TEXT,
    user_id TEXT,
    address TEXT NOT NULL,
    previous_hash TEXT NOT NULL,
    hash TEXT NOT NULL
);
