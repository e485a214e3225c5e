//! Deleting what has run out. Each batch is found by an index, so a large table costs nothing until it is due.

use std::time::Duration;

use super::rooms::codes_of;
use super::sessions::session_notices;
use super::sql::ToParam;
use super::{Store, StoreResult, Transaction};
use crate::server::clock::Timestamp;
use crate::server::input::Code;

/// Rows that need only be deleted: their table, its key, and the time that they are judged by.
pub struct Expiring(&'static str, &'static str, &'static str);

impl Expiring {
    pub const SIGN_UPS: Self = Self("sign_ups", "id", "created_at");
    pub const CONFIRM_LINKS: Self = Self("confirm_links", "token_hash", "expires_at");
    pub const RESET_LINKS: Self = Self("reset_links", "token_hash", "expires_at");
    pub const EMAIL_LINKS: Self = Self("email_links", "token_hash", "expires_at");
    pub const MAIL: Self = Self("outbox", "id", "expires_at");
    pub const RATE_COUNTERS: Self = Self("tallies", "key_hash", "expires_at");
    pub const ORPHANED_GAMES: Self = Self("games", "id", "orphaned_at");
}

impl Store {
    /// Deletes the rows whose time is `before` or earlier, and gives their number.
    pub async fn expire(&self, rows: Expiring, before: Timestamp) -> StoreResult<u64> {
        let delete = &self.delete_due(rows);
        self.in_batches(async |limit| self.execute(sql!(delete.clone(), before, limit)).await).await
    }

    pub async fn expire_sessions(&self, used_before: Timestamp) -> StoreResult<u64> {
        let delete =
            &(self.delete_due(Expiring("sign_ins", "token_hash", "used_at")) + " RETURNING token_hash");
        self.in_batches(|limit| async move {
            let mut tx = self.begin().await?;
            let ended = session_notices(tx.texts(sql!(delete.clone(), used_before, limit)).await?);
            self.commit_and_announce(tx, &ended).await?;
            Ok(ended.len() as u64)
        })
        .await
    }

    /// A statement that deletes up to `$2` rows whose `time` is `$1` or earlier.
    fn delete_due(&self, Expiring(table, key, time): Expiring) -> String {
        let due = format!("SELECT {key} FROM {table} WHERE {time} <= $1 ORDER BY {time} LIMIT $2");
        format!("DELETE FROM {table} WHERE {key} {}", self.among_unlocked(&due))
    }
}

impl Transaction<'_> {
    /// Up to `limit` rooms that may have run out. It skips those that someone else has locked.
    pub async fn lock_due_rooms(&mut self, now: Timestamp, limit: i64) -> StoreResult<Vec<Code>> {
        let due =
            "SELECT code FROM seats JOIN rooms USING (code) WHERE check_at <= $1 ORDER BY check_at LIMIT $2";
        Ok(codes_of(self.db.texts(sql!(self.store.locking(due, "UPDATE SKIP LOCKED"), now, limit)).await?))
    }

    /// For idle rooms that cannot be read, and so have no next version.
    pub async fn mark_closed(
        &mut self,
        codes: &[Code],
        idle_since: Timestamp,
        now: Timestamp,
    ) -> StoreResult<()> {
        let close = "UPDATE rooms SET closed = TRUE, clock_runs = FALSE, changed_at = $2
                     WHERE code IN ({list}) AND changed_at <= $1";
        self.db.execute(sql!(close, idle_since, now).list(codes.iter().map(Code::to_param))).await.map(drop)
    }

    pub async fn delete_rooms_closed_by(&mut self, codes: &[Code], time: Timestamp) -> StoreResult<()> {
        let delete = "DELETE FROM rooms WHERE code IN ({list}) AND closed AND changed_at <= $1";
        self.db.execute(sql!(delete, time).list(codes.iter().map(Code::to_param))).await.map(drop)
    }

    /// Makes each room due again at the earliest that it could run out. One that is open past the `short` lifetime has the
    /// `long` one, but a change could give it the short one again.
    pub async fn postpone_rooms(
        &mut self,
        codes: &[Code],
        now: Timestamp,
        [short, long, closed]: [Duration; 3],
    ) -> StoreResult<()> {
        let postpone = "
            UPDATE seats SET check_at = (
                SELECT CASE WHEN closed THEN changed_at + $3
                            WHEN changed_at + $1 > $4 THEN changed_at + $1
                            WHEN changed_at + $2 < $5 THEN changed_at + $2
                            ELSE $5 END
                FROM rooms WHERE rooms.code = seats.code)
            WHERE code IN ({list})";
        let soonest = now + short;
        let postpone = sql!(postpone, short, long, closed, now, soonest);
        self.db.execute(postpone.list(codes.iter().map(Code::to_param))).await.map(drop)
    }
}
