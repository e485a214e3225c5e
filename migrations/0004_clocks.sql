-- Move clocks.

-- Lets a server that starts find the rooms whose time it must call. The value changes twice a round,
-- and Postgres rewrites an index only for a move that changes it.
ALTER TABLE rooms ADD COLUMN clock_runs BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX rooms_with_clock_running ON rooms (code) WHERE clock_runs;

-- 0 for a game with no clock.
ALTER TABLE games ADD COLUMN move_seconds BIGINT NOT NULL DEFAULT 0;
