//! The steps of the transaction that writes a tournament's next version.

use super::feed::NO_ORIGIN;
use super::sql::{ToParam, json_array};
use super::{AccountId, EntrantRow, FoundRoom, Notice, Store, StoreResult, TournamentRow, Transaction};
use crate::server::input::Code;

/// Who must hear of a new version.
#[derive(Clone, Copy)]
pub enum Audience {
    /// It comes from this server's task, which knows.
    OtherServers,
    Everyone,
}

impl Store {
    /// Has every server read the account's unfinished tournaments again, and its name with them.
    pub async fn touch_tournaments_of(&self, organiser: &AccountId) -> StoreResult<u64> {
        let touch = "UPDATE tournaments SET version = version + 1
                     WHERE organiser_id = $1 AND status NOT IN ('finished', 'deleted') RETURNING code";
        self.change_and_announce(sql!(touch, organiser)).await
    }
}

impl Transaction<'_> {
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

    /// Locks and reads the rooms of these entrants, and gives their games the names that they now have.
    ///
    /// The locks come first, so that no game is recorded in between under an old name.
    pub async fn rename_entrants(&mut self, ids: &[&str]) -> StoreResult<Vec<FoundRoom>> {
        let ids = || ids.iter().map(ToParam::to_param);
        let theirs = self
            .store
            .among("SELECT code FROM seats WHERE host_player IN ({list}) OR guest_player IN ({list})");
        let select = format!(
            "SELECT rooms.*, seating FROM rooms JOIN seats USING (code) WHERE code {theirs} ORDER BY code"
        );
        let rooms = self.db.all(sql!(self.store.locking(&select, "UPDATE")).list(ids())).await?;
        for side in ["host", "guest"] {
            let rename = format!(
                "UPDATE games SET {side}_name = (SELECT name FROM entrants WHERE entrants.id = {side}_player)
                 WHERE {side}_player IN ({{list}})"
            );
            self.db.execute(sql!(rename).list(ids())).await?;
        }
        Ok(rooms)
    }

    /// Sends a notice of the tournament when this commits.
    pub async fn announce_tournament(&mut self, code: Code, audience: Audience) -> StoreResult<()> {
        let notices = [Notice::Changed(code)];
        match audience {
            Audience::Everyone => self.db.announce(NO_ORIGIN, &notices).await,
            Audience::OtherServers if !self.store.is_shared() => Ok(()),
            Audience::OtherServers => self.db.announce(&self.store.feed.origin(), &notices).await,
        }
    }
}
