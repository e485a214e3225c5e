//! A room's rows, and reading them.

use serde::Serialize;
use sqlx_macros::FromRow;

use super::db::Decoded;
use super::deletion::REMOVED_FROM_ROOM;
use super::sql::{Sql, ToParam};
use super::{Notice, RoomPresenceRow, Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::domain::AccountId;
use crate::server::input::Code;

const NEWEST_FIRST: &str = "ORDER BY changed_at DESC, code";
const HOLDS_ACCOUNT: &str = "owner_id = $1 OR host_id = $1 OR guest_id = $1";

/// A row of `rooms`: what play changes.
#[derive(Clone, Debug, PartialEq, Eq, FromRow, Serialize)]
pub struct RoomRow {
    pub code: Code,
    pub closed: bool,
    pub version: i64,
    pub changed_at: Timestamp,
    pub play: String,
    pub clock_runs: bool,
}

/// A row of `seats`. Here and in every table, X's seat is the host's and O's the guest's.
#[derive(Serialize)]
pub struct SeatsRow {
    pub code: Code,
    pub owner_id: Option<String>,
    pub host_id: Option<String>,
    pub host_cookie: Option<String>,
    pub guest_id: Option<String>,
    pub guest_cookie: Option<String>,
    pub seating: String,
    #[serde(flatten)]
    pub pairing: PairingColumns,
}

/// In `seats` and `games`: the tournament, if any, and the ids of the two entrants.
#[derive(Debug, Default, FromRow, Serialize)]
pub struct PairingColumns {
    pub tournament: Option<String>,
    pub host_player: Option<String>,
    pub guest_player: Option<String>,
}

/// All that it takes to make a room again.
#[derive(FromRow)]
pub struct StoredRoom {
    #[sqlx(flatten)]
    pub row: RoomRow,
    pub seating: String,
}

/// A room that exists, though it may be damaged.
#[derive(FromRow)]
pub struct FoundRoom {
    pub code: Code,
    #[sqlx(flatten)]
    pub stored: Decoded<StoredRoom>,
}

/// A room, and who is connected to it.
#[derive(FromRow)]
pub struct RoomWithPresence {
    #[sqlx(flatten)]
    pub room: FoundRoom,
    /// The sockets that other servers have open to the room.
    #[sqlx(flatten)]
    pub elsewhere: RoomPresenceRow,
}

/// Rooms to lock.
#[derive(Clone, Copy)]
pub enum RoomSet<'a> {
    /// These, open or closed.
    Listed(&'a [Code]),
    /// Those of these that are open.
    Open(&'a [Code]),
    /// The open ones that the account owns or has a seat in.
    OpenOf(&'a AccountId),
    /// Up to so many, open or closed, that name the account in any way. It skips those that someone else has locked.
    Naming(&'a AccountId, i64),
    /// Those of a tournament's entrants, by their ids.
    OfEntrants(&'a [&'a str]),
}

impl Store {
    /// Those of `codes` that exist, for one visitor.
    pub async fn list_rooms(&self, codes: &[Code]) -> StoreResult<Vec<RoomWithPresence>> {
        self.db().await?.all(self.rooms_query(codes)).await
    }

    /// Those of `codes` that exist, for the rooms' tasks. This goes ahead of visitors' own queries.
    pub async fn load_rooms(&self, codes: &[Code]) -> StoreResult<Vec<RoomWithPresence>> {
        self.priority_db().await?.all(self.rooms_query(codes)).await
    }

    fn rooms_query<'a>(&'a self, codes: &'a [Code]) -> Sql<'a> {
        let query = "SELECT rooms.*, seating, CAST(COALESCE(SUM(host), 0) AS BIGINT) AS host,
                            CAST(COALESCE(SUM(guest), 0) AS BIGINT) AS guest,
                            CAST(COALESCE(SUM(spectators), 0) AS BIGINT) AS spectators
                     FROM rooms JOIN seats ON seats.code = rooms.code
                     LEFT JOIN presence ON presence.code = rooms.code AND server_id <> $1
                     WHERE rooms.code IN ({list}) GROUP BY rooms.code, seats.code";
        sql!(query, self.server_id).list(codes.iter().map(Code::to_param))
    }

    /// The open rooms in which the account or the guest cookie holds a seat, last changed first.
    /// A tournament's room counts only while its game is in play.
    pub async fn open_rooms_of(&self, account: Option<&str>, cookie: Option<&str>) -> StoreResult<Vec<Code>> {
        let is_seated = "host_id = $1 OR guest_id = $1 OR host_cookie = $2 OR guest_cookie = $2";
        let is_current = "tournament IS NULL OR (SELECT clock_runs FROM rooms WHERE rooms.code = seats.code)";
        let seated = self.among(&format!("SELECT code FROM seats WHERE ({is_seated}) AND ({is_current})"));
        let query = format!("SELECT code FROM rooms WHERE code {seated} AND NOT closed {NEWEST_FIRST}");
        Ok(codes_of(self.db().await?.texts(sql!(query, account, cookie)).await?))
    }

    pub async fn rooms_with_clock_running(&self, changed_by: Timestamp) -> StoreResult<Vec<Code>> {
        let query = "SELECT code FROM rooms WHERE clock_runs AND changed_at <= $1";
        Ok(codes_of(self.priority_db().await?.texts(sql!(query, changed_by)).await?))
    }

    /// Every room, closed ones too, that the account owns or has a seat in.
    pub async fn all_rooms_of(&self, account: &AccountId) -> StoreResult<Vec<Code>> {
        let query = format!("SELECT code FROM {} {NEWEST_FIRST}", self.rooms_where(&[HOLDS_ACCOUNT]));
        Ok(codes_of(self.db().await?.texts(sql!(query, account)).await?))
    }

    /// A query that locks the rooms and reads them. Locking in key order keeps two transactions from deadlocking.
    pub(super) fn lock_rooms_query<'a>(&self, rooms: RoomSet<'a>) -> Sql<'a> {
        let select = |rest: &str, mode| self.locking(&format!("SELECT rooms.*, seating FROM {rest}"), mode);
        match rooms {
            RoomSet::Listed(codes) => {
                let listed = "rooms JOIN seats USING (code) WHERE code IN ({list}) ORDER BY code";
                sql!(select(listed, "UPDATE")).list(codes.iter().map(Code::to_param))
            }
            RoomSet::Open(codes) => {
                let open =
                    "rooms JOIN seats USING (code) WHERE code IN ({list}) AND NOT closed ORDER BY code";
                sql!(select(open, "UPDATE")).list(codes.iter().map(Code::to_param))
            }
            RoomSet::OpenOf(id) => {
                let open = format!("{} AND NOT closed ORDER BY code", self.rooms_where(&[HOLDS_ACCOUNT]));
                sql!(select(&open, "UPDATE"), *id)
            }
            RoomSet::Naming(id, limit) => {
                let some = format!("{} LIMIT {limit}", self.rooms_where(&[HOLDS_ACCOUNT, REMOVED_FROM_ROOM]));
                sql!(select(&some, "UPDATE SKIP LOCKED"), *id)
            }
            RoomSet::OfEntrants(ids) => {
                let codes = self.among(
                    "SELECT code FROM seats WHERE host_player IN ({list}) OR guest_player IN ({list})",
                );
                let theirs = format!("rooms JOIN seats USING (code) WHERE code {codes} ORDER BY code");
                sql!(select(&theirs, "UPDATE")).list(ids.iter().map(ToParam::to_param))
            }
        }
    }

    /// Follows `FROM`, for the rooms and seats whose seats pass any of `tests`. Each is looked up by its own index.
    fn rooms_where(&self, tests: &[&str]) -> String {
        let selects: Vec<_> =
            tests.iter().map(|test| format!("SELECT code FROM seats WHERE {test}")).collect();
        let codes = self.among(&selects.join(" UNION "));
        // The tests are repeated because a seat can change between being found and being locked.
        format!("rooms JOIN seats USING (code) WHERE rooms.code {codes} AND ({})", tests.join(" OR "))
    }
}

pub(super) fn change_notices(codes: Vec<String>) -> Vec<Notice> {
    codes_of(codes).into_iter().map(Notice::Changed).collect()
}

pub(super) fn codes_of(texts: Vec<String>) -> Vec<Code> {
    texts.iter().filter_map(|text| Code::parse(text)).collect()
}
