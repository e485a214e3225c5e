use serde::Serialize;
use sqlx_macros::FromRow;

use super::sql::ToParam;
use super::{PairingColumns, Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::domain::{AccountId, PlayerKey};
use crate::server::input::{Code, Name};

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
    pub finished_at: Timestamp,
    /// 0 for no clock.
    pub move_seconds: i64,
    #[sqlx(flatten)]
    #[serde(flatten)]
    pub pairing: PairingColumns,
}

impl GameRow {
    pub fn has_as_x(&self, player: PlayerKey<'_>) -> bool {
        match player {
            PlayerKey::Account(id) => self.host_id.as_deref() == Some(id.as_str()),
            PlayerKey::Cookie(hash) => self.host_cookie.as_deref() == Some(hash.as_str()),
        }
    }
}

/// How the columns `host_…` and `guest_…` end that hold this key, and the key.
fn column_and_key(player: PlayerKey<'_>) -> (&'static str, &str) {
    match player {
        PlayerKey::Account(id) => ("id", id.as_str()),
        PlayerKey::Cookie(hash) => ("cookie", hash.as_str()),
    }
}

impl Store {
    pub async fn game(&self, id: &str) -> StoreResult<Option<GameRow>> {
        self.db().await?.optional(sql!("SELECT * FROM games WHERE id = $1", id)).await
    }

    /// Those of `ids` that exist, of which there must be some. This goes ahead of visitors' own queries.
    pub async fn load_games(&self, ids: &[&str]) -> StoreResult<Vec<GameRow>> {
        let query = sql!("SELECT * FROM games WHERE id IN ({list})").list(ids.iter().map(ToParam::to_param));
        self.priority_db().await?.all(query).await
    }

    /// The player's newest `limit` games that sort before a time and id, if one is given.
    pub async fn games_of(
        &self,
        player: PlayerKey<'_>,
        before: Option<(Timestamp, &str)>,
        limit: i64,
    ) -> StoreResult<Vec<GameRow>> {
        let before = before.unwrap_or((Timestamp(i64::MAX), ""));
        let (column, key) = column_and_key(player);
        // Each side reads one page from its own index, so the cost does not grow with the history.
        let query = format!("SELECT * FROM (SELECT * FROM games WHERE host_{column} = $1 AND (finished_at, id) < ($2, $3)
                                    ORDER BY finished_at DESC, id DESC LIMIT $4) AS hosted
                     UNION ALL
                     SELECT * FROM (SELECT * FROM games WHERE guest_{column} = $1 AND (finished_at, id) < ($2, $3)
                                    ORDER BY finished_at DESC, id DESC LIMIT $4) AS joined
                     ORDER BY finished_at DESC, id DESC LIMIT $4");
        self.db().await?.all(sql!(query, key, before.0, before.1, limit)).await
    }

    /// As [`Self::games_of`], for a tournament, or for one player in it.
    pub async fn games_in(
        &self,
        code: Code,
        player: Option<&str>,
        before: Option<(Timestamp, &str)>,
        limit: i64,
    ) -> StoreResult<Vec<GameRow>> {
        let before = before.unwrap_or((Timestamp(i64::MAX), ""));
        let theirs = if player.is_some() { "AND (host_player = $5 OR guest_player = $5)" } else { "" };
        let query = format!(
            "SELECT * FROM games WHERE tournament = $1 AND (finished_at, id) < ($2, $3) {theirs}
             ORDER BY finished_at DESC, id DESC LIMIT $4"
        );
        self.db().await?.all(sql!(query, code, before.0, before.1, limit, player)).await
    }

    /// How many of the player's games they have won, drawn and lost.
    pub async fn totals_of(&self, player: PlayerKey<'_>) -> StoreResult<(i64, i64, i64)> {
        let (column, key) = column_and_key(player);
        let query = format!(
            "SELECT COUNT(*) FILTER (WHERE winner = mark), COUNT(*) FILTER (WHERE winner IS NULL),
                            COUNT(*) FILTER (WHERE winner <> mark)
                     FROM (SELECT winner, 'x' AS mark FROM games WHERE host_{column} = $1
                           UNION ALL SELECT winner, 'o' FROM games WHERE guest_{column} = $1) AS played"
        );
        Ok(self.db().await?.optional(sql!(query, key)).await?.unwrap_or_default())
    }

    /// Puts `name` on the account's games, but for a tournament's, which have the name that it has.
    pub async fn rename_in_games(&self, id: &AccountId, name: &Name) -> StoreResult<()> {
        for side in ["host", "guest"] {
            let theirs = format!("{side}_id = $1 AND tournament IS NULL AND {side}_name <> $2");
            let some = self.among(&format!("SELECT id FROM games WHERE {theirs} LIMIT $3"));
            let rename = &format!("UPDATE games SET {side}_name = $2 WHERE id {some} AND {theirs}");
            self.in_batches(async |limit| self.execute(sql!(rename.clone(), id, name, limit)).await).await?;
        }
        Ok(())
    }

    pub async fn delete_game(&self, id: &str) -> StoreResult<bool> {
        Ok(self.execute(sql!("DELETE FROM games WHERE id = $1", id)).await? > 0)
    }
}
