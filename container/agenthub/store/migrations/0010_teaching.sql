CREATE INDEX digests_missed ON digests (outcome) WHERE outcome IN ('not_understood', 'no_target');
CREATE INDEX calls_undoing ON calls (turn) WHERE action = 'turn.undo';

-- This turn's sentence was dismissed or found fixed, and so were the earlier ones with the same words.
CREATE TABLE settled_misses (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE
);

-- What the home check-up is not to mention again.
CREATE TABLE ignored_findings (
    id TEXT PRIMARY KEY
) WITHOUT ROWID
