-- A tournament outlives its organiser's account, so `organiser_id` can be null. SQLite cannot drop a
-- constraint, so the column is replaced.
ALTER TABLE tournaments ADD COLUMN organiser TEXT REFERENCES accounts;
UPDATE tournaments SET organiser = organiser_id;
DROP INDEX tournaments_by_organiser;
ALTER TABLE tournaments DROP COLUMN organiser_id;
ALTER TABLE tournaments RENAME COLUMN organiser TO organiser_id;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser_id);

-- One that has not started is kept for 7 days from its last change.
UPDATE tournaments SET expires_at = changed_at + 604800000 WHERE status = 'waiting';

-- An account that has been removed from a room or a tournament is named only in its JSON, to be kept out.
-- These let its deletion search just the few rows that have any.
CREATE INDEX seats_with_removed_accounts ON seats (code) WHERE seating LIKE '%"removed":[%"account":%';
CREATE INDEX removed_accounts ON entrants (tournament) WHERE player LIKE '%"account":%"removed":true%';
