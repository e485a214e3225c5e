//! Counts within a window of time, for the limits that every server must agree on.
//!
//! Servers share only the time of day, which can be set back. So a window that would end more than
//! its own length from now is cut to that length.

use std::time::Duration;

use super::db::Db;
use super::{Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::token::Hash;

/// At most `limit` of whatever `key` stands for, in a `window` that opens with the first.
pub struct RateCounter {
    pub key: Hash,
    pub limit: i64,
    pub window: Duration,
}

/// Within the limit, or the wait for the next window.
type Allowed = Result<(), Duration>;

impl Store {
    /// Counts one, unless that would pass the limit.
    pub async fn increment_counter(&self, counter: &RateCounter, now: Timestamp) -> StoreResult<Allowed> {
        let mut db = self.db().await?;
        let count = "INSERT INTO tallies (key_hash, total, expires_at) VALUES ($1, 1, $3)
                     ON CONFLICT (key_hash) DO UPDATE SET
                         total = CASE WHEN tallies.expires_at > $2 THEN tallies.total + 1 ELSE 1 END,
                         expires_at = CASE WHEN tallies.expires_at > $2 THEN tallies.expires_at ELSE $3 END
                     WHERE tallies.expires_at <= $2 OR tallies.total < $4";
        if db.execute(sql!(count, counter.key, now, now + counter.window, counter.limit)).await? > 0 {
            return Ok(Ok(()));
        }
        Ok(Err(db.time_left(counter, now).await?.unwrap_or_default()))
    }

    /// Whether one more could be counted.
    pub async fn check_counter(&self, counter: &RateCounter, now: Timestamp) -> StoreResult<Allowed> {
        Ok(self.db().await?.time_left(counter, now).await?.map_or(Ok(()), Err))
    }
}

impl Db {
    /// What is left of the window, if its limit has been reached.
    async fn time_left(&mut self, counter: &RateCounter, now: Timestamp) -> StoreResult<Option<Duration>> {
        let query = "SELECT expires_at FROM tallies WHERE key_hash = $1 AND expires_at > $2 AND total >= $3";
        let Some((ends,)) = self.optional(sql!(query, counter.key, now, counter.limit)).await? else {
            return Ok(None);
        };
        let left = Timestamp(ends).since(now);
        if left > counter.window {
            let cut = "UPDATE tallies SET expires_at = $2 WHERE key_hash = $1";
            self.execute(sql!(cut, counter.key, now + counter.window)).await?;
        }
        Ok(Some(left.min(counter.window)))
    }
}
