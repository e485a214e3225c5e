//! What an operator asks of the whole database. These read whole tables.

use serde::Serialize;
use sqlx_macros::FromRow;

use super::db::Row;
use super::rooms::codes_of;
use super::{FoundRoom, GameRow, Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::input::Code;

const ROWS_PER_READ: usize = 1_000;
/// A tournament's games are rooms too, but are dealt with through their tournament.
const OPEN_ROOMS: &str = "rooms JOIN seats USING (code) WHERE NOT closed AND tournament IS NULL";

/// Every server reads this once a minute for its metrics, so a costly count belongs elsewhere.
#[derive(FromRow, Serialize)]
pub struct Census {
    pub accounts: i64,
    pub sign_ups: i64,
    pub open_rooms: i64,
    pub tournaments: i64,
    pub unfinished_tournaments: i64,
}

impl Store {
    pub async fn census(&self) -> StoreResult<Census> {
        let query = format!(
            "SELECT (SELECT COUNT(*) FROM accounts WHERE deleted_at IS NULL) AS accounts,
                (SELECT COUNT(*) FROM sign_ups) AS sign_ups,
                (SELECT COUNT(*) FROM {OPEN_ROOMS}) AS open_rooms,
                (SELECT COUNT(*) FROM tournaments WHERE status <> 'deleted') AS tournaments,
                (SELECT COUNT(*) FROM tournaments WHERE status NOT IN ('finished', 'deleted')) AS unfinished_tournaments"
        );
        Ok(self.db().await?.optional(sql!(query)).await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    pub async fn count_games_since(&self, time: Timestamp) -> StoreResult<i64> {
        self.long_db().await?.number(sql!("SELECT COUNT(*) FROM games WHERE finished_at >= $1", time)).await
    }

    /// The number of the last migration.
    pub async fn schema_version(&self) -> StoreResult<i64> {
        self.db()
            .await?
            .number(sql!(format!("SELECT MAX(version) FROM {}", super::schema::MIGRATIONS_TABLE)))
            .await
    }

    pub async fn scan_games<T>(&self, pick: impl Fn(GameRow) -> Option<T>) -> StoreResult<Vec<T>> {
        self.scan("SELECT * FROM games WHERE id > $1 ORDER BY id", |game: &GameRow| game.id.clone(), pick)
            .await
    }

    pub async fn scan_open_rooms<T>(&self, pick: impl Fn(FoundRoom) -> Option<T>) -> StoreResult<Vec<T>> {
        let select = format!("SELECT rooms.*, seating FROM {OPEN_ROOMS} AND code > $1 ORDER BY code");
        self.scan(&select, |room: &FoundRoom| room.code.to_string(), pick).await
    }

    /// Oldest first.
    pub async fn tournament_codes(&self) -> StoreResult<Vec<Code>> {
        let query = "SELECT code FROM tournaments WHERE status <> 'deleted' ORDER BY created_at, code";
        Ok(codes_of(self.long_db().await?.texts(sql!(query)).await?))
    }

    /// Reads a page at a time, and keeps only what `pick` gives. `select` takes the rows after the key `$1`.
    async fn scan<R: Row, T>(
        &self,
        select: &str,
        key: fn(&R) -> String,
        pick: impl Fn(R) -> Option<T>,
    ) -> StoreResult<Vec<T>> {
        let mut db = self.long_db().await?;
        let mut picked = Vec::new();
        let mut after = String::new();
        loop {
            let rows: Vec<R> = db.all(sql!(format!("{select} LIMIT {ROWS_PER_READ}"), after)).await?;
            let Some(last) = rows.last() else { return Ok(picked) };
            after = key(last);
            picked.extend(rows.into_iter().filter_map(&pick));
        }
    }
}
