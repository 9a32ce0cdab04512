-- A script that has paused at some time: what a resumption replays, and how it ended.
CREATE TABLE script_runs (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    -- Of the step that started it.
    position INTEGER NOT NULL,
    progress TEXT NOT NULL,
    PRIMARY KEY (run, position)
)
