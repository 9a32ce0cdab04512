-- The turn's first profile, the model that answered it, and the sums of its requests to models.
ALTER TABLE digests ADD COLUMN recipe TEXT NOT NULL DEFAULT 'default';
ALTER TABLE digests ADD COLUMN model TEXT;
ALTER TABLE digests ADD COLUMN requests INTEGER NOT NULL DEFAULT 0;
ALTER TABLE digests ADD COLUMN tokens_in INTEGER NOT NULL DEFAULT 0;
ALTER TABLE digests ADD COLUMN tokens_out INTEGER NOT NULL DEFAULT 0;
ALTER TABLE digests ADD COLUMN spent_usd REAL NOT NULL DEFAULT 0;
-- Requests that were answered at a price that is not known.
ALTER TABLE digests ADD COLUMN unpriced INTEGER NOT NULL DEFAULT 0;

-- These are digested anew, in the background. With no path and no error, a row counts as pending.
UPDATE digests SET path = NULL, error = NULL WHERE turn IN (
    SELECT turn FROM traces WHERE usage != '[]' OR instr(spans, '"profiles"')
);

-- What an outcome says beyond the rating, and who sent it. NULL for a rating from a chat.
ALTER TABLE feedback ADD COLUMN evidence TEXT;

-- Sentences that the caches must not learn again, for as long as this rating stands.
CREATE TABLE distrusted (
    -- As in `cache_entries`.
    id TEXT NOT NULL,
    turn INTEGER NOT NULL REFERENCES feedback ON DELETE CASCADE,
    PRIMARY KEY (id, turn)
) WITHOUT ROWID;
CREATE INDEX distrusted_by_turn ON distrusted (turn);

CREATE TABLE outcome_keys (
    principal TEXT NOT NULL,
    key TEXT NOT NULL,
    -- Of the request's body.
    digest TEXT NOT NULL,
    turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    at REAL NOT NULL,
    PRIMARY KEY (principal, key)
) WITHOUT ROWID;
CREATE INDEX outcome_keys_by_turn ON outcome_keys (turn)
