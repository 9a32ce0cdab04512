-- The timers, alarms and reminders that rang lately. `Ring` in schedule/rings.py describes the JSON.
CREATE TABLE rings (
    id TEXT PRIMARY KEY,
    rang_at REAL NOT NULL,
    ring TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX rings_by_time ON rings (rang_at);
