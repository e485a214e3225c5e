-- A link that changes an account's address to `email`, which is where it was mailed.
CREATE TABLE email_links (
    token_hash TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    email      TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX email_links_by_account ON email_links (account_id);
CREATE INDEX email_links_by_expiry ON email_links (expires_at);

-- A guest cookie whose seats and games are being moved to an account. The row goes when that is done.
CREATE TABLE adoptions (
    cookie     TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE
);
