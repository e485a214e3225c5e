//! Writing a tournament's next version, alone or as a step of a transaction.

use super::db::Db;
use super::feed::CHANNEL;
use super::rooms::change_notices;
use super::sql::{ToParam, json_array};
use super::{
    EntrantRow, Entrants, FoundTournament, Notice, Saved, Store, StoreResult, TournamentRow, Transaction,
};
use crate::server::domain::AccountId;
use crate::server::input::Code;

/// A tournament's next version, with the entrants that have changed.
pub struct TournamentSwap {
    /// Nothing is written unless the database still holds this version.
    pub from_version: i64,
    pub row: TournamentRow,
    pub entrants: Vec<EntrantRow>,
}

impl Store {
    /// Commits the swap, and tells the other servers.
    pub async fn swap_tournament(&self, swap: &TournamentSwap) -> StoreResult<Saved> {
        let mut db = if self.is_postgres() { self.db().await? } else { self.begin().await? };
        let saved = self.write_swap(&mut db, swap).await?;
        db.commit().await.map(|()| saved)
    }

    /// On Postgres this is one statement, so one round trip. On SQLite it needs a transaction.
    async fn write_swap(&self, db: &mut Db, swap: &TournamentSwap) -> StoreResult<Saved> {
        let TournamentSwap { from_version, row, entrants } = swap;
        let TournamentRow { code, version, status, settings, changed_at, expires_at, organiser_id, .. } = row;
        let entrants = json_array(entrants.iter());
        let notice = format!("{} {}", self.feed.origin(), Notice::Changed(*code));
        let statement = |text: String| {
            sql!(
                text,
                entrants,
                *code,
                *from_version,
                *version,
                *status,
                *settings,
                *changed_at,
                *expires_at,
                *organiser_id,
                CHANNEL,
                notice
            )
        };

        let update = "UPDATE tournaments SET version = $4, status = $5, settings = $6, changed_at = $7, expires_at = $8,
                          organiser_id = $9
                      WHERE code = $2 AND version = $3 AND status <> 'deleted'";
        let upsert = |condition| {
            let insert = self.insert_from_json(
                "entrants",
                "id, tournament, number, account_id, cookie, name, room, player",
            );
            format!(
                "{insert} WHERE {condition} ON CONFLICT (tournament, number) DO UPDATE SET id = excluded.id,
                    account_id = excluded.account_id, cookie = excluded.cookie, name = excluded.name,
                    room = excluded.room, player = excluded.player"
            )
        };
        let swapped = if self.is_postgres() {
            let upsert = upsert("EXISTS (SELECT FROM swapped)");
            let both = format!("WITH swapped AS ({update} RETURNING code), saved AS ({upsert})");
            db.execute(statement(format!("{both} SELECT pg_notify($10, $11) FROM swapped"))).await?
        } else {
            let swapped = db.execute(statement(update.to_owned())).await?;
            db.execute(statement(upsert(if swapped > 0 { "TRUE" } else { "FALSE" }))).await?;
            swapped
        };
        Ok(if swapped > 0 { Saved::Committed } else { Saved::Conflict })
    }
}

impl Transaction<'_> {
    pub async fn lock_tournament(&mut self, code: Code) -> StoreResult<Option<FoundTournament>> {
        let lock = self.store.locking("SELECT code FROM tournaments WHERE code = $1", "NO KEY UPDATE");
        self.db.texts(sql!(lock, code)).await?;
        self.db.optional(self.store.tournaments_query(&[code], Entrants::Read)).await
    }

    pub async fn count_unfinished_tournaments(&mut self, organiser: &AccountId) -> StoreResult<i64> {
        let count = "SELECT COUNT(*) FROM tournaments WHERE organiser_id = $1 AND status NOT IN ('finished', 'deleted')";
        self.db.number(sql!(count, organiser)).await
    }

    /// Gives false if its code is taken.
    pub async fn insert_tournament(&mut self, row: &TournamentRow) -> StoreResult<bool> {
        let insert = "
            INSERT INTO tournaments (code, organiser_id, version, status, settings, created_at, changed_at, expires_at,
                series, series_number)
            SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10 WHERE NOT EXISTS (SELECT 1 FROM rooms WHERE code = $1)
            ON CONFLICT (code) DO NOTHING";
        let insert = sql!(
            insert,
            row.code,
            row.organiser_id,
            row.version,
            row.status,
            row.settings,
            row.created_at,
            row.changed_at,
            row.expires_at,
            row.series,
            row.series_number
        );
        Ok(self.db.execute(insert).await? > 0)
    }

    /// The other servers are told when this commits.
    pub async fn swap_tournament(&mut self, swap: &TournamentSwap) -> StoreResult<Saved> {
        self.store.write_swap(&mut self.db, swap).await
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

    /// Gives these entrants' games to the account or the guest cookie that now holds their places.
    pub async fn hand_over_entrants_games(&mut self, ids: &[&str]) -> StoreResult<()> {
        for side in ["host", "guest"] {
            let update = format!(
                "UPDATE games SET ({side}_id, {side}_cookie) =
                    (SELECT account_id, cookie FROM entrants WHERE entrants.id = {side}_player)
                 WHERE {side}_player IN ({{list}})"
            );
            self.db.execute(sql!(update).list(ids.iter().map(ToParam::to_param))).await?;
        }
        Ok(())
    }

    /// Has every server read the tournament again when this commits.
    pub fn announce_tournament(&mut self, code: Code) {
        self.notices.push(Notice::Changed(code));
    }

    /// As [`Self::announce_tournament`], for each unfinished one that the account runs.
    pub async fn announce_tournaments_of(&mut self, organiser: &AccountId) -> StoreResult<()> {
        let theirs =
            "SELECT code FROM tournaments WHERE organiser_id = $1 AND status NOT IN ('finished', 'deleted')";
        self.notices.extend(change_notices(self.db.texts(sql!(theirs, organiser)).await?));
        Ok(())
    }
}
