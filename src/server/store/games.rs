use serde::Serialize;
use sqlx::FromRow;

use super::{AccountId, Store, StoreResult};
use crate::server::clock::Timestamp;

/// A finished round. Each player has an account's id or a guest cookie's hash. A deleted account
/// leaves neither, and no name.
#[derive(Debug, FromRow, Serialize)]
pub struct GameRow {
    pub id: String,
    /// Format 1 did not record the room, or a guest's cookie.
    pub room: Option<String>,
    pub host_id: Option<String>,
    pub host_cookie: Option<String>,
    pub host_name: Option<String>,
    pub guest_id: Option<String>,
    pub guest_cookie: Option<String>,
    pub guest_name: Option<String>,
    pub starter: String,
    /// The board, the opener and the moves, as the engine writes a game.
    pub notation: String,
    pub winner: Option<String>,
    pub cause: String,
    #[sqlx(try_from = "i64")]
    pub finished_at: Timestamp,
}

impl Store {
    pub async fn game(&self, id: &str) -> StoreResult<Option<GameRow>> {
        self.db().await?.optional(sql!("SELECT * FROM games WHERE id = $1", id)).await
    }

    /// The account's newest `limit` games that sort before a time and id, if one is given.
    pub async fn games_of(
        &self,
        id: &AccountId,
        before: Option<(Timestamp, &str)>,
        limit: i64,
    ) -> StoreResult<Vec<GameRow>> {
        let before = before.unwrap_or((Timestamp(i64::MAX), ""));
        // Each side reads one page from its own index, so the cost does not grow with the history.
        let query = "SELECT * FROM (SELECT * FROM games WHERE host_id = $1 AND (finished_at, id) < ($2, $3)
                                    ORDER BY finished_at DESC, id DESC LIMIT $4) AS hosted
                     UNION ALL
                     SELECT * FROM (SELECT * FROM games WHERE guest_id = $1 AND (finished_at, id) < ($2, $3)
                                    ORDER BY finished_at DESC, id DESC LIMIT $4) AS joined
                     ORDER BY finished_at DESC, id DESC LIMIT $4";
        self.db().await?.all(sql!(query, id, before.0, before.1, limit)).await
    }

    /// How many of the account's games it has won, drawn and lost.
    pub async fn totals_of(&self, id: &AccountId) -> StoreResult<(i64, i64, i64)> {
        let query = "SELECT COUNT(*) FILTER (WHERE winner = mark), COUNT(*) FILTER (WHERE winner IS NULL),
                            COUNT(*) FILTER (WHERE winner <> mark)
                     FROM (SELECT winner, 'x' AS mark FROM games WHERE host_id = $1
                           UNION ALL SELECT winner, 'o' FROM games WHERE guest_id = $1) AS played";
        Ok(self.db().await?.optional(sql!(query, id)).await?.unwrap_or_default())
    }

    pub async fn delete_game(&self, id: &str) -> StoreResult<bool> {
        Ok(self.execute(sql!("DELETE FROM games WHERE id = $1", id)).await? > 0)
    }
}
