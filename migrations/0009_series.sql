-- Each tournament is in a series, if only of one. `series` is an id that they share, and `series_number` counts from 1.
ALTER TABLE tournaments ADD COLUMN series TEXT NOT NULL DEFAULT '';
ALTER TABLE tournaments ADD COLUMN series_number BIGINT NOT NULL DEFAULT 1;
UPDATE tournaments SET series = code;
CREATE INDEX tournaments_by_series ON tournaments (series, series_number);
