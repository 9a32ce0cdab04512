-- The run that last made or used the entry. Retention removes both at the same age.
ALTER TABLE cache_entries ADD COLUMN run INTEGER;
-- The text, folded for searching.
ALTER TABLE cache_entries ADD COLUMN words TEXT NOT NULL DEFAULT '';
UPDATE cache_entries SET words = lower(text)
