-- One schema for Postgres and SQLite. Ids are made by the server, times are epoch milliseconds,
-- and every token is stored only as a hash. `email_key` is the address in lower case.

CREATE TABLE accounts (
    id            TEXT PRIMARY KEY,
    email         TEXT NOT NULL,
    email_key     TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    disabled      BOOLEAN NOT NULL,
    created_at    BIGINT NOT NULL
);

-- Several may wait for one address, so that a stranger's cannot displace the owner's.
CREATE TABLE sign_ups (
    id            TEXT PRIMARY KEY,
    email         TEXT NOT NULL,
    email_key     TEXT NOT NULL,
    name          TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    created_at    BIGINT NOT NULL
);
CREATE INDEX sign_ups_by_email ON sign_ups (email_key);

-- A link passes from its sign-up to the account once the address is confirmed, so that a second
-- try can be told that it is done.
CREATE TABLE confirm_links (
    token_hash TEXT PRIMARY KEY,
    sign_up_id TEXT REFERENCES sign_ups ON DELETE CASCADE,
    account_id TEXT REFERENCES accounts ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX confirm_links_by_sign_up ON confirm_links (sign_up_id);

CREATE TABLE reset_links (
    token_hash TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);

CREATE TABLE sign_ins (
    token_hash TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    used_at    BIGINT NOT NULL
);
CREATE INDEX sign_ins_by_account ON sign_ins (account_id);

-- Only what play changes, so that a move rewrites one small row within its page, and no index.
-- `play` is JSON that holds the moves and the score.
CREATE TABLE rooms (
    code       TEXT PRIMARY KEY,
    closed     BOOLEAN NOT NULL,
    version    BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    play       TEXT NOT NULL
);

-- The rest of a room. It is written only together with a new version of the room's row.
-- `seating` is JSON that says who sits where and who starts. The other columns serve look-ups.
CREATE TABLE seats (
    code         TEXT PRIMARY KEY REFERENCES rooms ON DELETE CASCADE,
    host_id      TEXT REFERENCES accounts,
    guest_id     TEXT REFERENCES accounts,
    guest_cookie TEXT,
    seating      TEXT NOT NULL
);
CREATE INDEX seats_by_host ON seats (host_id);
CREATE INDEX seats_by_guest ON seats (guest_id) WHERE guest_id IS NOT NULL;
CREATE INDEX seats_by_guest_cookie ON seats (guest_cookie) WHERE guest_cookie IS NOT NULL;

-- A game is only ever written together with its room, whose seats vouch for the accounts.
CREATE TABLE games (
    id          TEXT PRIMARY KEY,
    host_id     TEXT,
    host_name   TEXT,
    guest_id    TEXT,
    guest_name  TEXT,
    starter     TEXT NOT NULL,
    notation    TEXT NOT NULL,
    resigned    TEXT,
    finished_at BIGINT NOT NULL
);
CREATE INDEX games_by_host ON games (host_id, finished_at, id);
CREATE INDEX games_by_guest ON games (guest_id, finished_at, id) WHERE guest_id IS NOT NULL;

CREATE TABLE outbox (
    id         TEXT PRIMARY KEY,
    email      TEXT NOT NULL,
    email_key  TEXT NOT NULL,
    subject    TEXT NOT NULL,
    body       TEXT NOT NULL,
    attempts   BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- Counts for the limits that hold across servers. A key is a hash of what is counted.
CREATE TABLE tallies (
    key_hash   TEXT PRIMARY KEY,
    total      BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- Postgres only: the running servers, and the sockets that each has open to a room.
CREATE TABLE servers (
    id         TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
CREATE TABLE presence (
    code       TEXT NOT NULL,
    server_id  TEXT NOT NULL REFERENCES servers ON DELETE CASCADE,
    host       BIGINT NOT NULL,
    guest      BIGINT NOT NULL,
    spectators BIGINT NOT NULL,
    PRIMARY KEY (code, server_id)
);

-- SQLite only: stands in for NOTIFY, so that the server hears of the command line's changes.
CREATE TABLE notices (
    number  BIGINT PRIMARY KEY,
    payload TEXT NOT NULL
);
