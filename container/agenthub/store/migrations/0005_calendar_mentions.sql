-- The calendar reminders that have been mentioned. `event` is a digest, so no title is kept here.
CREATE TABLE calendar_mentions (
    listener TEXT NOT NULL,
    event TEXT NOT NULL,
    offset_minutes INTEGER NOT NULL,
    starts_at REAL NOT NULL,
    PRIMARY KEY (listener, event)
) WITHOUT ROWID;
