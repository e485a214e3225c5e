-- Lets the sweep and an account's deletion find their rows by index, and work in batches.

-- An account that is being deleted has lost its address, name and password. Its row stays until
-- no room or game refers to it.
ALTER TABLE accounts ADD COLUMN deleted_at BIGINT;
CREATE INDEX accounts_by_deletion ON accounts (deleted_at) WHERE deleted_at IS NOT NULL;

-- When the last account that held the game was deleted.
ALTER TABLE games ADD COLUMN orphaned_at BIGINT;
CREATE INDEX games_by_orphaning ON games (orphaned_at) WHERE orphaned_at IS NOT NULL;

-- A room cannot expire before `check_at`, when the sweep looks at it and sets a later time if it
-- has changed since. An index on `rooms.changed_at` would instead be rewritten by every move.
-- An open room lasts 7 days, and a closed one 30.
ALTER TABLE seats ADD COLUMN check_at BIGINT NOT NULL DEFAULT 0;
UPDATE seats SET check_at = changed_at + CASE WHEN closed THEN 2592000000 ELSE 604800000 END
FROM rooms WHERE rooms.code = seats.code;
CREATE INDEX seats_by_check ON seats (check_at);

CREATE INDEX sign_ups_by_age ON sign_ups (created_at);
CREATE INDEX confirm_links_by_account ON confirm_links (account_id) WHERE account_id IS NOT NULL;
CREATE INDEX confirm_links_by_expiry ON confirm_links (expires_at);
CREATE INDEX reset_links_by_account ON reset_links (account_id);
CREATE INDEX reset_links_by_expiry ON reset_links (expires_at);
CREATE INDEX sign_ins_by_use ON sign_ins (used_at);
CREATE INDEX outbox_by_turn ON outbox (due_at, expires_at);
CREATE INDEX outbox_by_email ON outbox (email_key);
CREATE INDEX outbox_by_expiry ON outbox (expires_at);
CREATE INDEX tallies_by_expiry ON tallies (expires_at);
CREATE INDEX presence_by_server ON presence (server_id, code);

-- One row, which a readiness check rewrites to show that the database still takes a write.
CREATE TABLE probes (
    id    BIGINT PRIMARY KEY,
    total BIGINT NOT NULL
);
