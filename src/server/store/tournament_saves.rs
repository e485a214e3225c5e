//! The steps of the transaction that writes a tournament's next version.

use super::rooms::change_notices;
use super::sql::{ToParam, json_array};
use super::{EntrantRow, FoundTournament, Notice, StoreResult, TournamentRow, Transaction};
use crate::server::domain::AccountId;
use crate::server::input::Code;

impl Transaction<'_> {
    pub async fn lock_tournament(&mut self, code: Code) -> StoreResult<Option<FoundTournament>> {
        let lock = self.store.locking("SELECT code FROM tournaments WHERE code = $1", "NO KEY UPDATE");
        self.db.texts(sql!(lock, code)).await?;
        self.db.optional(self.store.tournaments_query(&[code])).await
    }

    pub async fn count_unfinished_tournaments(&mut self, organiser: &AccountId) -> StoreResult<i64> {
        let count = "SELECT COUNT(*) FROM tournaments WHERE organiser_id = $1 AND status NOT IN ('finished', 'deleted')";
        self.db.number(sql!(count, organiser)).await
    }

    /// Gives false if its code is taken.
    pub async fn insert_tournament(&mut self, row: &TournamentRow) -> StoreResult<bool> {
        let insert = "
            INSERT INTO tournaments (code, organiser_id, version, status, settings, created_at, changed_at, expires_at)
            SELECT $1, $2, $3, $4, $5, $6, $7, $8 WHERE NOT EXISTS (SELECT 1 FROM rooms WHERE code = $1)
            ON CONFLICT (code) DO NOTHING";
        let TournamentRow {
            code,
            organiser_id,
            version,
            status,
            settings,
            created_at,
            changed_at,
            expires_at,
        } = row;
        let insert =
            sql!(insert, code, organiser_id, version, status, settings, created_at, changed_at, expires_at);
        Ok(self.db.execute(insert).await? > 0)
    }

    /// Replaces the version before `row`'s, and the entrants that have changed. Gives false if the
    /// database no longer holds that version.
    pub async fn swap_tournament(
        &mut self,
        row: &TournamentRow,
        entrants: &[EntrantRow],
    ) -> StoreResult<bool> {
        let swap = "UPDATE tournaments SET version = $2, status = $3, settings = $4, changed_at = $5, expires_at = $6,
                        organiser_id = $7
                    WHERE code = $1 AND version = $2 - 1 AND status <> 'deleted'";
        let TournamentRow { code, version, status, settings, changed_at, expires_at, organiser_id, .. } = row;
        let swap = sql!(swap, code, version, status, settings, changed_at, expires_at, organiser_id);
        if self.db.execute(swap).await? == 0 {
            return Ok(false);
        }
        if !entrants.is_empty() {
            let columns = "id, tournament, number, account_id, cookie, name, room, player";
            // Without a `WHERE`, SQLite would read `ON` as part of a join.
            let upsert = self.store.insert_from_json("entrants", columns)
                + " WHERE TRUE ON CONFLICT (id) DO UPDATE SET account_id = excluded.account_id,
                    cookie = excluded.cookie, name = excluded.name, room = excluded.room, player = excluded.player";
            self.db.execute(sql!(upsert, json_array(entrants.iter()))).await?;
        }
        Ok(true)
    }

    /// Gives these entrants' games the names that they now have.
    pub async fn rename_entrants_in_games(&mut self, ids: &[&str]) -> StoreResult<()> {
        for side in ["host", "guest"] {
            let rename = format!(
                "UPDATE games SET {side}_name = (SELECT name FROM entrants WHERE entrants.id = {side}_player)
                 WHERE {side}_player IN ({{list}})"
            );
            self.db.execute(sql!(rename).list(ids.iter().map(ToParam::to_param))).await?;
        }
        Ok(())
    }

    /// Has every server read the tournament again when this commits.
    pub fn announce_tournament(&mut self, code: Code) {
        self.notices.push(Notice::Changed(code));
    }

    /// As [`Self::announce_tournament`], but for a change that this server's task has made, and so knows of.
    pub async fn announce_tournament_elsewhere(&mut self, code: Code) -> StoreResult<()> {
        if !self.store.is_postgres() {
            return Ok(());
        }
        self.db.announce(&self.store.feed.origin(), &[Notice::Changed(code)]).await
    }

    /// As [`Self::announce_tournament`], for each unfinished one that the account runs.
    pub async fn announce_tournaments_of(&mut self, organiser: &AccountId) -> StoreResult<()> {
        let theirs =
            "SELECT code FROM tournaments WHERE organiser_id = $1 AND status NOT IN ('finished', 'deleted')";
        self.notices.extend(change_notices(self.db.texts(sql!(theirs, organiser)).await?));
        Ok(())
    }
}
