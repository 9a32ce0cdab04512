-- Timers, alarms, reminders, commands for later and watches. `Item` in schedule/items.py describes the JSON.
CREATE TABLE scheduled (
    id TEXT PRIMARY KEY,
    item TEXT NOT NULL
) WITHOUT ROWID;
