//! Deleting what has run out. Each batch is found by an index, so a large table costs nothing until it is due.

use std::time::Duration;

use super::rooms::change_notices;
use super::sign_ins::sign_in_notices;
use super::sql::ToParam;
use super::{Store, StoreResult};
use crate::server::clock::Timestamp;

/// Rows that need only be deleted: their table, its key, and the time that they are judged by.
pub struct Expiring(&'static str, &'static str, &'static str);

impl Expiring {
    pub const SIGN_UPS: Self = Self("sign_ups", "id", "created_at");
    pub const CONFIRM_LINKS: Self = Self("confirm_links", "token_hash", "expires_at");
    pub const RESET_LINKS: Self = Self("reset_links", "token_hash", "expires_at");
    pub const MAIL: Self = Self("outbox", "id", "expires_at");
    pub const RATE_COUNTERS: Self = Self("tallies", "key_hash", "expires_at");
    pub const ORPHANED_GAMES: Self = Self("games", "id", "orphaned_at");
}

#[derive(Clone, Copy)]
pub struct RoomLifetime {
    /// From the last change until the room is closed.
    pub open: Duration,
    /// From then until it is deleted.
    pub closed: Duration,
}

impl Store {
    /// Deletes the rows whose time is `before` or earlier, and gives their number.
    pub async fn expire(&self, rows: Expiring, before: Timestamp) -> StoreResult<u64> {
        let delete = &self.delete_due(rows);
        self.in_batches(async |limit| self.execute(sql!(delete.clone(), before, limit)).await).await
    }

    pub async fn expire_sign_ins(&self, used_before: Timestamp) -> StoreResult<u64> {
        let delete =
            &(self.delete_due(Expiring("sign_ins", "token_hash", "used_at")) + " RETURNING token_hash");
        self.in_batches(|limit| async move {
            let mut tx = self.begin().await?;
            let ended = sign_in_notices(tx.texts(sql!(delete.clone(), used_before, limit)).await?);
            self.commit_and_announce(tx, &ended).await?;
            Ok(ended.len() as u64)
        })
        .await
    }

    /// Closes the rooms that have been left alone, and deletes those long closed.
    pub async fn expire_rooms(&self, life: RoomLifetime, now: Timestamp) -> StoreResult<u64> {
        self.in_batches(|limit| self.check_rooms(life, now, limit)).await
    }

    async fn check_rooms(&self, life: RoomLifetime, now: Timestamp, limit: i64) -> StoreResult<u64> {
        let mut tx = self.begin().await?;
        let due =
            "SELECT code FROM seats JOIN rooms USING (code) WHERE check_at <= $1 ORDER BY check_at LIMIT $2";
        let due = tx.texts(sql!(self.locking(due, "UPDATE SKIP LOCKED"), now, limit)).await?;
        if due.is_empty() {
            return tx.rollback().await.map(|()| 0);
        }
        let codes = || due.iter().map(String::to_param);

        let delete = "DELETE FROM rooms WHERE code IN ({list}) AND closed AND changed_at <= $1";
        tx.execute(sql!(delete, now - life.closed).list(codes())).await?;
        let close =
            "UPDATE rooms SET closed = TRUE, clock_runs = FALSE, version = version + 1, changed_at = $2
                     WHERE code IN ({list}) AND NOT closed AND changed_at <= $1 RETURNING code";
        let closed = tx.texts(sql!(close, now - life.open, now).list(codes())).await?;
        let put_off = "UPDATE seats SET check_at = (SELECT changed_at + CASE WHEN closed THEN $1 ELSE $2 END
                                                    FROM rooms WHERE rooms.code = seats.code)
                       WHERE code IN ({list})";
        tx.execute(sql!(put_off, life.closed, life.open).list(codes())).await?;
        self.commit_and_announce(tx, &change_notices(closed)).await?;
        Ok(due.len() as u64)
    }

    /// A statement that deletes up to `$2` rows whose `time` is `$1` or earlier.
    fn delete_due(&self, Expiring(table, key, time): Expiring) -> String {
        let due = format!("SELECT {key} FROM {table} WHERE {time} <= $1 ORDER BY {time} LIMIT $2");
        format!("DELETE FROM {table} WHERE {key} {}", self.among_unlocked(&due))
    }
}
