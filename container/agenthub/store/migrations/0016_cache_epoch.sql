-- Each flush of a cache starts a new epoch. A turn that began in an earlier one stores nothing.
CREATE TABLE cache_epoch (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    epoch INTEGER NOT NULL
);
INSERT INTO cache_epoch VALUES (1, 0)
