//! A tournament's rows, and reading them.

use serde::Serialize;
use sqlx_macros::FromRow;

use super::db::Decoded;
use super::rooms::codes_of;
use super::sql::{Sql, ToParam};
use super::{Store, StoreResult, TournamentPresenceRow};
use crate::server::clock::Timestamp;
use crate::server::input::Code;

/// A row of `tournaments`.
#[derive(FromRow)]
pub struct TournamentRow {
    pub code: Code,
    /// Null once the account has been deleted.
    pub organiser_id: Option<String>,
    pub version: i64,
    pub status: String,
    pub settings: String,
    pub series: String,
    pub series_number: i64,
    pub created_at: Timestamp,
    pub changed_at: Timestamp,
    pub expires_at: Timestamp,
}

/// A row of `entrants`.
#[derive(Serialize)]
pub struct EntrantRow {
    pub id: String,
    pub tournament: Code,
    pub number: usize,
    pub account_id: Option<String>,
    pub cookie: Option<String>,
    pub name: Option<String>,
    pub room: Option<Code>,
    pub player: String,
}

/// All that it takes to make a tournament again.
#[derive(FromRow)]
pub struct StoredTournament {
    #[sqlx(flatten)]
    pub row: TournamentRow,
    pub organiser_name: String,
    /// A JSON array of every entrant's `player`, in order.
    pub entrants: String,
    /// The one after it in its series.
    pub next: Option<Code>,
    /// The later one that has not finished.
    pub upcoming: Option<Code>,
}

/// A tournament that exists, though it may be damaged.
#[derive(FromRow)]
pub struct FoundTournament {
    pub code: Code,
    #[sqlx(flatten)]
    pub stored: Decoded<StoredTournament>,
    /// Who is connected to it through other servers.
    #[sqlx(flatten)]
    pub elsewhere: TournamentPresenceRow,
}

/// Whether a tournament is read with its entrants, or as if it had none.
#[derive(Clone, Copy)]
pub enum Entrants {
    Read,
    Omit,
}

/// A game that its tournament takes to be in play, but that has ended, or that has stood still.
#[derive(FromRow)]
pub struct StoppedGame {
    pub tournament: Code,
    pub room: Code,
    pub clock_runs: bool,
    /// The id of the recorded game. A room that was closed in mid-play has none.
    pub game: Option<String>,
}

impl Store {
    /// Those of `codes` that exist, for one visitor.
    pub async fn list_tournaments(&self, codes: &[Code]) -> StoreResult<Vec<FoundTournament>> {
        self.db().await?.all(self.tournaments_query(codes, Entrants::Read)).await
    }

    /// Those of `codes` that exist, for the tournaments' tasks. This goes ahead of visitors' own queries.
    pub async fn load_tournaments(
        &self,
        codes: &[Code],
        entrants: Entrants,
    ) -> StoreResult<Vec<FoundTournament>> {
        if codes.is_empty() {
            return Ok(Vec::new());
        }
        self.priority_db().await?.all(self.tournaments_query(codes, entrants)).await
    }

    /// One statement, so that a tournament and its entrants are of one version.
    pub(super) fn tournaments_query<'a>(&'a self, codes: &'a [Code], entrants: Entrants) -> Sql<'a> {
        let entrants = match entrants {
            Entrants::Read => {
                "SELECT '[' || COALESCE(string_agg(player, ',' ORDER BY number), '') || ']'
                 FROM entrants WHERE tournament = tournaments.code"
            }
            Entrants::Omit => "SELECT '[]'",
        };
        let later = "SELECT later.code FROM tournaments AS later
            WHERE later.series = tournaments.series AND later.series_number > tournaments.series_number
                AND later.status <> 'deleted'";
        let query = format!(
            "SELECT tournaments.*, COALESCE((SELECT name FROM accounts WHERE id = organiser_id), '') AS organiser_name,
                ({entrants}) AS entrants,
                ({later} ORDER BY later.series_number LIMIT 1) AS next,
                ({later} AND later.status <> 'finished' LIMIT 1) AS upcoming,
                CAST(COALESCE(SUM(spectators), 0) AS BIGINT) AS spectators,
                COALESCE(string_agg(players, ' '), '') AS players,
                COALESCE(string_agg(addresses, ' '), '') AS addresses
            FROM tournaments LEFT JOIN presence ON presence.code = tournaments.code AND server_id <> $1
            WHERE tournaments.code IN ({{list}}) AND status <> 'deleted' GROUP BY tournaments.code"
        );
        sql!(query, self.server_id).list(codes.iter().map(Code::to_param))
    }

    /// Those that the account runs, or in which it or the guest cookie plays: the unfinished first, then the newest.
    pub async fn tournaments_of(
        &self,
        account: Option<&str>,
        cookie: Option<&str>,
    ) -> StoreResult<Vec<Code>> {
        let theirs = self.among(
            "SELECT code FROM tournaments WHERE organiser_id = $1
             UNION SELECT tournament FROM entrants WHERE account_id = $1 OR cookie = $2",
        );
        let query = format!(
            "SELECT code FROM tournaments WHERE code {theirs} AND status <> 'deleted'
             ORDER BY status = 'finished', created_at DESC, code"
        );
        Ok(codes_of(self.db().await?.texts(sql!(query, account, cookie)).await?))
    }

    pub async fn running_tournaments(&self, changed_by: Timestamp) -> StoreResult<Vec<Code>> {
        let query =
            "SELECT code FROM tournaments WHERE status IN ('playing', 'finishing') AND changed_at <= $1";
        Ok(codes_of(self.priority_db().await?.texts(sql!(query, changed_by)).await?))
    }

    /// The games in play in `tournaments` whose clock has stopped, or whose room has not changed since `idle_since`.
    pub async fn stopped_games(
        &self,
        tournaments: &[Code],
        idle_since: Timestamp,
    ) -> StoreResult<Vec<StoppedGame>> {
        // As subqueries, these are looked up by key however stale the statistics are.
        let query = "
            SELECT tournament, room, COALESCE((SELECT clock_runs FROM rooms WHERE code = room), FALSE) AS clock_runs,
                (SELECT id FROM games WHERE host_player = entrants.id AND games.room = entrants.room LIMIT 1) AS game
            FROM entrants WHERE tournament IN ({list}) AND room IS NOT NULL
                AND NOT COALESCE((SELECT clock_runs AND changed_at > $1 FROM rooms WHERE code = room), FALSE)";
        let query = sql!(query, idle_since).list(tournaments.iter().map(Code::to_param));
        self.priority_db().await?.all(query).await
    }
}
