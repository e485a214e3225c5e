//! Counts within a window of time, for the limits that every server must agree on.

use std::time::Duration;

use super::{Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::token::Hash;

impl Store {
    /// Counts one against `key`, unless that would pass `limit`: then it gives the wait for the next window.
    pub async fn tally(
        &self,
        key: &Hash,
        limit: i64,
        window: Duration,
        now: Timestamp,
    ) -> StoreResult<Result<(), Duration>> {
        let mut db = self.db().await?;
        let count = "INSERT INTO tallies (key_hash, total, expires_at) VALUES ($1, 1, $3)
                     ON CONFLICT (key_hash) DO UPDATE SET
                         total = CASE WHEN tallies.expires_at > $2 THEN tallies.total + 1 ELSE 1 END,
                         expires_at = CASE WHEN tallies.expires_at > $2 AND tallies.total > 0
                                           THEN tallies.expires_at ELSE $3 END
                     WHERE tallies.expires_at <= $2 OR tallies.total < $4";
        if db.execute(sql!(count, key, now, now + window, limit)).await? > 0 {
            return Ok(Ok(()));
        }
        let ends = db.optional(sql!("SELECT expires_at FROM tallies WHERE key_hash = $1", key)).await?;
        Ok(Err(ends.map_or(Duration::ZERO, |(ends,)| Timestamp(ends).since(now))))
    }

    /// Takes back one count.
    pub async fn untally(&self, key: &Hash) -> StoreResult<()> {
        let update = "UPDATE tallies SET total = total - 1 WHERE key_hash = $1 AND total > 0";
        self.db().await?.execute(sql!(update, key)).await.map(drop)
    }

    pub async fn expire_tallies(&self, now: Timestamp) -> StoreResult<()> {
        self.db().await?.execute(sql!("DELETE FROM tallies WHERE expires_at <= $1", now)).await.map(drop)
    }
}
