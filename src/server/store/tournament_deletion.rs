//! Deleting a tournament: one statement hides it, and batches then clear its rooms and games. Its
//! row is the record of that work, so any server can carry on after a crash.

use super::rooms::codes_of;
use super::{Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::input::Code;

const HIDE: &str = "UPDATE tournaments SET status = 'deleted' WHERE status <> 'deleted'";

impl Store {
    pub async fn delete_tournament(&self, code: Code) -> StoreResult<u64> {
        self.change_and_announce(sql!(format!("{HIDE} AND code = $1 RETURNING code"), code)).await
    }

    pub async fn delete_series(&self, series: &str) -> StoreResult<u64> {
        self.change_and_announce(sql!(format!("{HIDE} AND series = $1 RETURNING code"), series)).await
    }

    /// One that has been played stays for as long as any other of its series does.
    pub async fn expire_tournaments(&self, now: Timestamp) -> StoreResult<u64> {
        let expire = format!(
            "{HIDE} AND expires_at <= $1 AND (status = 'waiting' OR NOT EXISTS (
                 SELECT 1 FROM tournaments AS other
                 WHERE other.series = tournaments.series AND other.status <> 'deleted' AND other.expires_at > $1
             )) RETURNING code"
        );
        let expired = self.change_and_announce(sql!(expire, now)).await?;
        self.purge_tournaments().await.map(|()| expired)
    }

    /// Clears away what is left of every deleted tournament. What someone else has locked is left for another call.
    pub async fn purge_tournaments(&self) -> StoreResult<()> {
        let deleted = sql!("SELECT code FROM tournaments WHERE status = 'deleted'");
        let deleted = codes_of(self.db().await?.texts(deleted).await?);
        for code in deleted {
            self.purge_tournament(code).await?;
        }
        Ok(())
    }

    /// Its rooms go first, since each may still finish a game. An account keeps its games, without the guests' names.
    async fn purge_tournament(&self, code: Code) -> StoreResult<()> {
        self.in_batches(|limit| self.delete_rooms_in(code, limit)).await?;

        let games = |test| {
            self.among_unlocked(&format!("SELECT id FROM games WHERE tournament = $1 AND {test} LIMIT $2"))
        };
        let delete = format!("DELETE FROM games WHERE id {}", games("host_id IS NULL AND guest_id IS NULL"));
        let detach = format!(
            "UPDATE games SET tournament = NULL, host_player = NULL, guest_player = NULL,
                host_cookie = NULL, host_name = CASE WHEN host_id IS NOT NULL THEN host_name END,
                guest_cookie = NULL, guest_name = CASE WHEN guest_id IS NOT NULL THEN guest_name END
             WHERE id {}",
            games("(host_id IS NOT NULL OR guest_id IS NOT NULL)")
        );
        for statement in [&delete, &detach] {
            self.in_batches(|limit| async move { self.execute(sql!(statement.clone(), code, limit)).await })
                .await?;
        }

        let delete = "DELETE FROM tournaments WHERE code = $1 AND status = 'deleted'
                      AND NOT EXISTS (SELECT 1 FROM seats WHERE tournament = $1)
                      AND NOT EXISTS (SELECT 1 FROM games WHERE tournament = $1)";
        self.execute(sql!(delete, code)).await.map(drop)
    }

    async fn delete_rooms_in(&self, tournament: Code, limit: i64) -> StoreResult<u64> {
        let some = self.among("SELECT code FROM seats WHERE tournament = $1 LIMIT $2");
        let some = self.among_unlocked(&format!("SELECT code FROM rooms WHERE code {some}"));
        let delete = format!("DELETE FROM rooms WHERE code {some} RETURNING code");
        self.change_and_announce(sql!(delete, tournament, limit)).await
    }
}
