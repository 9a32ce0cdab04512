-- A file's bytes are in the folder `files`, under its id. The columns are in the order of `File`'s fields.
CREATE TABLE files (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    size INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    metadata TEXT NOT NULL,
    created_at REAL NOT NULL,
    -- NULL for a document of the household, which stays until it is deleted.
    owner TEXT,
    agent TEXT,
    conversation INTEGER REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX files_by_conversation ON files (conversation);

CREATE TABLE attachments (
    turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    file TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
    UNIQUE (turn, file)
);
CREATE INDEX attachments_by_file ON attachments (file);

CREATE TABLE vector_stores (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    metadata TEXT NOT NULL,
    answers_questions INTEGER NOT NULL,
    created_at REAL NOT NULL
);

CREATE TABLE vector_store_files (
    store TEXT NOT NULL REFERENCES vector_stores ON DELETE CASCADE,
    file TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
    created_at REAL NOT NULL,
    UNIQUE (store, file)
);
CREATE INDEX vector_store_files_by_file ON vector_store_files (file)
