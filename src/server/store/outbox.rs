//! Mail that waits to be sent. It is written with the change that causes it.

use sqlx_macros::FromRow;

use super::db::Db;
use super::{Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::domain::Mail;

#[derive(FromRow)]
pub struct Queued {
    #[sqlx(flatten)]
    pub mail: Mail,
    /// Including the one now being made.
    pub attempts: i64,
}

impl Store {
    /// Takes a mail that is due, and hides it from other servers until `until`.
    pub async fn claim_mail(&self, now: Timestamp, until: Timestamp) -> StoreResult<Option<Queued>> {
        let mut db = self.db().await?;
        let next = "SELECT id FROM outbox WHERE due_at <= $1 ORDER BY due_at, expires_at LIMIT 1";
        // Most of the time nothing is due, and then SQLite's write lock is not needed.
        if db.texts(sql!(next, now)).await?.is_empty() {
            return Ok(None);
        }
        let next = self.among_unlocked(next);
        let claim =
            format!("UPDATE outbox SET due_at = $2, attempts = attempts + 1 WHERE id {next} RETURNING *");
        db.optional(sql!(claim, now, until)).await
    }

    pub async fn postpone_mail(&self, id: &str, until: Timestamp) -> StoreResult<()> {
        self.execute(sql!("UPDATE outbox SET due_at = $2 WHERE id = $1", id, until)).await.map(drop)
    }

    pub async fn delete_mail(&self, id: &str) -> StoreResult<()> {
        self.execute(sql!("DELETE FROM outbox WHERE id = $1", id)).await.map(drop)
    }

    pub async fn count_mail(&self) -> StoreResult<i64> {
        self.db().await?.number(sql!("SELECT COUNT(*) FROM outbox")).await
    }
}

impl Db {
    pub(super) async fn queue_mail(&mut self, mail: &Mail) -> StoreResult<()> {
        let insert = "INSERT INTO outbox (id, email, email_key, subject, body, attempts, due_at, expires_at)
                      VALUES ($1, $2, $3, $4, $5, 0, 0, $6)";
        let Mail { id, email, subject, body, expires_at } = mail;
        self.execute(sql!(insert, id, email, email.key(), subject, body, expires_at)).await.map(drop)
    }
}
