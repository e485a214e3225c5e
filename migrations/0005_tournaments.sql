-- Tournaments.

-- `settings` is JSON that holds the title, the rule and the times. Besides those of the API, `status`
-- can be 'deleted': the row then stays, unseen, until no room or game refers to it.
CREATE TABLE tournaments (
    code         TEXT PRIMARY KEY,
    organiser_id TEXT NOT NULL REFERENCES accounts,
    version      BIGINT NOT NULL,
    status       TEXT NOT NULL,
    settings     TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    changed_at   BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL
);
CREATE INDEX tournaments_by_organiser ON tournaments (organiser_id);
CREATE INDEX tournaments_by_status ON tournaments (status);
CREATE INDEX tournaments_by_expiry ON tournaments (expires_at);

-- A tournament's player, numbered in order of joining. A row is written only together with a new version
-- of its tournament. `player` is JSON with all that is known of them, and the other columns serve
-- look-ups. `room` is that of the game in which they are playing X.
CREATE TABLE entrants (
    id         TEXT PRIMARY KEY,
    tournament TEXT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number     BIGINT NOT NULL,
    account_id TEXT REFERENCES accounts,
    cookie     TEXT,
    name       TEXT,
    room       TEXT,
    player     TEXT NOT NULL,
    UNIQUE (tournament, number)
);
CREATE INDEX entrants_by_account ON entrants (account_id) WHERE account_id IS NOT NULL;
CREATE INDEX entrants_by_cookie ON entrants (cookie) WHERE cookie IS NOT NULL;

-- A tournament's rooms and games name it, and their two entrants.
ALTER TABLE seats ADD COLUMN tournament TEXT;
ALTER TABLE seats ADD COLUMN host_player TEXT;
ALTER TABLE seats ADD COLUMN guest_player TEXT;
CREATE INDEX seats_by_tournament ON seats (tournament) WHERE tournament IS NOT NULL;
CREATE INDEX seats_by_host_player ON seats (host_player) WHERE host_player IS NOT NULL;
CREATE INDEX seats_by_guest_player ON seats (guest_player) WHERE guest_player IS NOT NULL;

ALTER TABLE games ADD COLUMN tournament TEXT;
ALTER TABLE games ADD COLUMN host_player TEXT;
ALTER TABLE games ADD COLUMN guest_player TEXT;
CREATE INDEX games_by_tournament ON games (tournament, finished_at, id) WHERE tournament IS NOT NULL;
CREATE INDEX games_by_host_player ON games (host_player, room) WHERE host_player IS NOT NULL;
CREATE INDEX games_by_guest_player ON games (guest_player) WHERE guest_player IS NOT NULL;

-- In a tournament's row, the numbers of the players who are connected, between spaces.
ALTER TABLE presence ADD COLUMN players TEXT NOT NULL DEFAULT '';
