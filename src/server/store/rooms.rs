//! Reading rooms, and the rare changes that do not go through the [`Writer`](super::Writer).

use std::time::Duration;

use sqlx::FromRow;

use super::db::{Db, ToParam};
use super::{AccountId, Notice, Presence, Save, Store, StoreResult};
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

/// A stored room, and who is connected to it.
#[derive(FromRow)]
pub struct LoadedRoom {
    #[sqlx(flatten)]
    pub room: StoredRoom,
    /// The sockets that other servers have open to the room.
    #[sqlx(flatten)]
    pub elsewhere: Presence,
}

/// A host's older closed rooms go early, which bounds the work of deleting or exporting an account.
const CLOSED_ROOMS_KEPT: i64 = 500;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Which {
    Open,
    All,
}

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
        quota: i64,
        make: impl Fn(&Name) -> (RoomRow, SeatsRow),
    ) -> StoreResult<Created> {
        let mut tx = self.begin().await?;
        let Some(name) = tx.lock_account(host).await? else {
            return tx.rollback().await.map(|()| Created::NoSuchHost);
        };
        let count = "SELECT COUNT(*) FROM seats JOIN rooms USING (code) WHERE host_id = $1 AND NOT closed";
        // It keeps the newest. SQLite takes an offset only with a limit.
        let prune = "DELETE FROM rooms WHERE code IN (SELECT code FROM seats JOIN rooms USING (code)
                     WHERE host_id = $1 AND closed ORDER BY changed_at DESC LIMIT $2 OFFSET $2)";
        if quota < i64::MAX {
            if tx.number(sql!(count, host)).await? >= quota {
                return tx.rollback().await.map(|()| Created::OverQuota);
            }
            tx.execute(sql!(prune, host, CLOSED_ROOMS_KEPT)).await?;
        }
        loop {
            let (row, SeatsRow { host_id, seating, .. }) = make(&name);
            let insert = "INSERT INTO rooms (code, closed, version, changed_at, play)
                          VALUES ($1, FALSE, $2, $3, $4) ON CONFLICT (code) DO NOTHING";
            if tx.execute(sql!(insert, row.code, row.version, row.changed_at, row.play)).await? > 0 {
                let insert = "INSERT INTO seats (code, host_id, seating) VALUES ($1, $2, $3)";
                tx.execute(sql!(insert, row.code, host_id, seating)).await?;
                return tx.commit().await.map(|()| Created::Room(StoredRoom { row, seating }));
            }
        }
    }

    /// Those of `codes` that exist.
    pub async fn load_rooms(&self, codes: &[Code]) -> StoreResult<Vec<LoadedRoom>> {
        let query = "SELECT rooms.*, seating, CAST(COALESCE(SUM(host), 0) AS BIGINT) AS host,
                            CAST(COALESCE(SUM(guest), 0) AS BIGINT) AS guest,
                            CAST(COALESCE(SUM(spectators), 0) AS BIGINT) AS spectators
                     FROM rooms JOIN seats ON seats.code = rooms.code
                     LEFT JOIN presence ON presence.code = rooms.code AND server_id <> $1
                     WHERE rooms.code IN ({list}) GROUP BY rooms.code, seats.code";
        self.db().await?.all(sql!(query, *self.server_id).list(codes.iter().map(Code::to_param))).await
    }

    /// The open rooms in which the account or the guest cookie holds a seat, last changed first.
    pub async fn open_rooms_of(
        &self,
        account: Option<&AccountId>,
        cookie: Option<&Hash>,
    ) -> StoreResult<Vec<Code>> {
        let query = "SELECT code FROM seats JOIN rooms USING (code)
                     WHERE (host_id = $1 OR guest_id = $1 OR guest_cookie = $2) AND NOT closed
                     ORDER BY changed_at DESC, code";
        let (account, cookie) = (account.map_or("", AccountId::as_str), cookie.map_or("", Hash::as_str));
        Ok(codes_of(self.db().await?.texts(sql!(query, account, cookie)).await?))
    }

    /// Every room, closed ones too, in which the account holds a seat.
    pub async fn all_rooms_of(&self, account: &AccountId) -> StoreResult<Vec<Code>> {
        self.db().await?.rooms_of(account, Which::All).await
    }

    /// Closes the rooms unchanged since `idle_since`, and deletes those closed before `closed_before`.
    pub async fn expire_rooms(
        &self,
        idle_since: Timestamp,
        closed_before: Timestamp,
        now: Timestamp,
    ) -> StoreResult<()> {
        let mut tx = self.begin().await?;
        tx.allow(Duration::from_mins(1));
        tx.execute(sql!("DELETE FROM rooms WHERE closed AND changed_at <= $1", closed_before)).await?;
        let close = "UPDATE rooms SET closed = TRUE, version = version + 1, changed_at = $2
                     WHERE NOT closed AND changed_at <= $1 RETURNING code";
        let closed = codes_of(tx.texts(sql!(close, idle_since, now)).await?);
        self.commit_and_announce(tx, &closed.into_iter().map(Notice::Room).collect::<Vec<_>>()).await
    }
}

impl Db {
    async fn rooms_of(&mut self, account: &AccountId, which: Which) -> StoreResult<Vec<Code>> {
        let query = "SELECT code FROM seats JOIN rooms USING (code)
                     WHERE (host_id = $1 OR guest_id = $1) AND ($2 OR NOT closed)";
        let mut codes = codes_of(self.texts(sql!(query, account, which == Which::All)).await?);
        codes.sort_unstable();
        Ok(codes)
    }

    /// Replaces each of the account's rooms with what `rewrite` gives, which must raise its version.
    pub(super) async fn rewrite_rooms_of(
        &mut self,
        account: &AccountId,
        which: Which,
        rewrite: impl Fn(&StoredRoom) -> StoreResult<Option<Save>>,
    ) -> StoreResult<Vec<Notice>> {
        let mut notices = Vec::new();
        // Rows are locked in key order, as a batch locks them, so the two cannot deadlock.
        for code in self.rooms_of(account, which).await? {
            let lock = "UPDATE rooms SET version = version WHERE code = $1 RETURNING *";
            let Some(row) = self.optional(sql!(lock, code)).await? else { continue };
            let query = "SELECT seating FROM seats WHERE code = $1";
            let (seating,) = self.optional(sql!(query, code)).await?.ok_or(sqlx::Error::RowNotFound)?;
            let Some(Save { room, seats, .. }) = rewrite(&StoredRoom { row, seating })? else { continue };
            let update =
                "UPDATE rooms SET closed = $2, version = $3, changed_at = $4, play = $5 WHERE code = $1";
            self.execute(sql!(update, code, room.closed, room.version, room.changed_at, room.play)).await?;
            if let Some(seats) = seats {
                self.set_seats(code, &seats).await?;
            }
            notices.push(Notice::Room(code));
        }
        Ok(notices)
    }

    /// The transaction must also raise the room's version.
    pub(super) async fn set_seats(&mut self, code: Code, seats: &SeatsRow) -> StoreResult<()> {
        let SeatsRow { host_id, guest_id, guest_cookie, seating } = seats;
        let update =
            "UPDATE seats SET host_id = $2, guest_id = $3, guest_cookie = $4, seating = $5 WHERE code = $1";
        self.execute(sql!(update, code, host_id, guest_id, guest_cookie, seating)).await.map(drop)
    }
}

pub(super) fn codes_of(texts: Vec<String>) -> Vec<Code> {
    texts.iter().filter_map(|text| Code::parse(text)).collect()
}
