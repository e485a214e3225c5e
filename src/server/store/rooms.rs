//! Reading rooms, and the rare changes that do not go through the [`Writer`](super::Writer).

use sqlx::FromRow;

use super::db::{Db, Decoded};
use super::sql::{Sql, ToParam};
use super::{AccountId, Notice, Presence, RoomLife, Save, Store, StoreResult, batch};
use crate::server::clock::Timestamp;
use crate::server::input::{Code, Name};
use crate::server::token::Hash;

/// A row of `rooms`: what play changes.
#[derive(FromRow)]
pub struct RoomRow {
    #[sqlx(try_from = "String")]
    pub code: Code,
    pub closed: bool,
    pub version: i64,
    #[sqlx(try_from = "i64")]
    pub changed_at: Timestamp,
    pub play: String,
}

/// A row of `seats`, without its room's code.
pub struct SeatsRow {
    pub host_id: Option<String>,
    pub guest_id: Option<String>,
    pub guest_cookie: Option<String>,
    pub seating: String,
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
    #[sqlx(try_from = "String")]
    pub code: Code,
    #[sqlx(flatten)]
    stored: Decoded<StoredRoom>,
}

impl FoundRoom {
    pub fn stored(&self) -> StoreResult<&StoredRoom> {
        self.stored.0.as_ref().map_err(Clone::clone)
    }
}

/// A room, and who is connected to it.
#[derive(FromRow)]
pub struct RoomWithPresence {
    #[sqlx(flatten)]
    pub room: FoundRoom,
    /// The sockets that other servers have open to the room.
    #[sqlx(flatten)]
    pub elsewhere: Presence,
}

/// A host's older closed rooms go early, which bounds the work of deleting or exporting an account.
const CLOSED_ROOMS_KEPT: i64 = 500;

pub enum Created {
    Room(StoredRoom),
    OverQuota,
    NoSuchHost,
}

impl Store {
    /// Adds a room from `make`, which is given the host's name and is asked again while its code is taken.
    pub async fn create_room(
        &self,
        host: &AccountId,
        quota: Option<i64>,
        life: RoomLife,
        make: impl Fn(&Name) -> (RoomRow, SeatsRow),
    ) -> StoreResult<Created> {
        let mut tx = self.begin_for(host).await?;
        let Some(name) = tx.lock_account(host).await? else {
            return tx.rollback().await.map(|()| Created::NoSuchHost);
        };
        if let Some(quota) = quota {
            let hosted = self.among("SELECT code FROM seats WHERE host_id = $1");
            let count = format!("SELECT COUNT(*) FROM rooms WHERE code {hosted} AND NOT closed");
            if tx.number(sql!(count, host)).await? >= quota {
                return tx.rollback().await.map(|()| Created::OverQuota);
            }
            // It keeps the newest. SQLite takes an offset only with a limit.
            let oldest = self.among(&format!(
                "SELECT code FROM rooms WHERE code {hosted} AND closed ORDER BY changed_at DESC LIMIT $2 OFFSET $2"
            ));
            let oldest = self.among_unlocked(&format!("SELECT code FROM rooms WHERE code {oldest}"));
            tx.execute(sql!(format!("DELETE FROM rooms WHERE code {oldest}"), host, CLOSED_ROOMS_KEPT))
                .await?;
        }
        loop {
            let (row, SeatsRow { host_id, seating, .. }) = make(&name);
            let insert = "INSERT INTO rooms (code, closed, version, changed_at, play)
                          VALUES ($1, FALSE, $2, $3, $4) ON CONFLICT (code) DO NOTHING";
            if tx.execute(sql!(insert, row.code, row.version, row.changed_at, row.play)).await? > 0 {
                let insert = "INSERT INTO seats (code, host_id, seating, check_at) VALUES ($1, $2, $3, $4)";
                tx.execute(sql!(insert, row.code, host_id, seating, row.changed_at + life.open)).await?;
                return tx.commit().await.map(|()| Created::Room(StoredRoom { row, seating }));
            }
        }
    }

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
    pub async fn open_rooms_of(
        &self,
        account: Option<&AccountId>,
        cookie: Option<&Hash>,
    ) -> StoreResult<Vec<Code>> {
        let seated =
            self.among("SELECT code FROM seats WHERE host_id = $1 OR guest_id = $1 OR guest_cookie = $2");
        let query = format!(
            "SELECT code FROM rooms WHERE code {seated} AND NOT closed ORDER BY changed_at DESC, code"
        );
        let (account, cookie) = (account.map_or("", AccountId::as_str), cookie.map_or("", Hash::as_str));
        Ok(codes_of(self.db().await?.texts(sql!(query, account, cookie)).await?))
    }

    /// Every room, closed ones too, in which the account holds a seat.
    pub async fn all_rooms_of(&self, account: &AccountId) -> StoreResult<Vec<Code>> {
        let query = format!("SELECT code FROM {} ORDER BY changed_at DESC, code", self.rooms_of_account());
        Ok(codes_of(self.db().await?.texts(sql!(query, account)).await?))
    }

    /// Follows `FROM`, for the rooms and seats of the account `$1`.
    pub(super) fn rooms_of_account(&self) -> String {
        let is_seated = "(host_id = $1 OR guest_id = $1)";
        let codes = self.among(&format!("SELECT code FROM seats WHERE {is_seated}"));
        // The test is repeated because a seat can change between being found and being locked.
        format!("rooms JOIN seats USING (code) WHERE rooms.code {codes} AND {is_seated}")
    }

    /// Ends a transaction that has locked the rooms of `saves`, and gives how many it wrote.
    pub(super) async fn commit_with_rooms(&self, mut tx: Db, saves: &[Save]) -> StoreResult<usize> {
        let mut notices = Vec::new();
        for saves in saves.chunks(batch::MAX_SAVES) {
            let written = batch::write(&mut tx, saves, &self.feed.own_mark()).await?;
            notices.extend(written.into_iter().map(Notice::Room));
        }
        self.commit_and_announce(tx, &notices).await.map(|()| notices.len())
    }
}

pub(super) fn room_notices(codes: Vec<String>) -> Vec<Notice> {
    codes_of(codes).into_iter().map(Notice::Room).collect()
}

pub(super) fn codes_of(texts: Vec<String>) -> Vec<Code> {
    texts.iter().filter_map(|text| Code::parse(text)).collect()
}
