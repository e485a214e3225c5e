//! The rare changes to rooms that do not go through the [`Writer`](super::Writer), because something
//! else must be committed with them.

use std::time::Duration;

use serde::Serialize;

use super::db::Db;
use super::deletion::REMOVED_FROM_ROOM;
use super::rooms::HOLDS_ACCOUNT;
use super::sql::{ToParam, json_array};
use super::{AccountId, FoundRoom, Notice, RoomRow, Save, SeatsRow, Store, StoreResult, batch};
use crate::server::clock::Timestamp;
use crate::server::input::{Code, Name};
use crate::server::token::Hash;

/// It is rolled back if it is dropped.
pub struct Transaction<'a> {
    pub(super) store: &'a Store,
    pub(super) db: Db,
}

impl Store {
    pub async fn transaction(&self) -> StoreResult<Transaction<'_>> {
        Ok(Transaction { store: self, db: self.begin().await? })
    }

    /// A transaction that holds off other changes to the account, and the account's name, if it exists.
    pub async fn lock_account(&self, id: &AccountId) -> StoreResult<Option<(Transaction<'_>, Name)>> {
        let mut db = self.begin_for(id).await?;
        let select = "SELECT name FROM accounts WHERE id = $1 AND deleted_at IS NULL";
        let name = db.texts(sql!(self.locking(select, "NO KEY UPDATE"), id)).await?.pop();
        Ok(name.map(|name| (Transaction { store: self, db }, name.into())))
    }
}

impl Transaction<'_> {
    pub async fn set_name(&mut self, id: &AccountId, name: &Name) -> StoreResult<()> {
        self.db.execute(sql!("UPDATE accounts SET name = $2 WHERE id = $1", id, name)).await.map(drop)
    }

    pub async fn count_open_rooms(&mut self, owner: &AccountId) -> StoreResult<i64> {
        let owned = self.store.among("SELECT code FROM seats WHERE owner_id = $1");
        let count = format!("SELECT COUNT(*) FROM rooms WHERE code {owned} AND NOT closed");
        self.db.number(sql!(count, owner)).await
    }

    /// Deletes closed rooms of the owner's, but for the newest `keep`.
    pub async fn trim_closed_rooms(&mut self, owner: &AccountId, keep: i64) -> StoreResult<()> {
        let owned = self.store.among("SELECT code FROM seats WHERE owner_id = $1");
        // SQLite takes an offset only with a limit.
        let past_newest = "ORDER BY changed_at DESC LIMIT $2 OFFSET $2";
        let oldest = format!("SELECT code FROM rooms WHERE code {owned} AND closed {past_newest}");
        let oldest = self.store.among(&oldest);
        let oldest = self.store.among_unlocked(&format!("SELECT code FROM rooms WHERE code {oldest}"));
        self.db.execute(sql!(format!("DELETE FROM rooms WHERE code {oldest}"), owner, keep)).await.map(drop)
    }

    /// Adds rooms that can stay open for `life` with no change. Gives false if a code is taken, and must
    /// then be rolled back, unless there was only one.
    pub async fn insert(&mut self, rooms: &[(RoomRow, SeatsRow)], life: Duration) -> StoreResult<bool> {
        #[derive(Serialize)]
        struct NewSeats<'a> {
            #[serde(flatten)]
            seats: &'a SeatsRow,
            check_at: Timestamp,
        }

        let insert = self
            .store
            .insert_from_json("rooms", "code, closed, version, changed_at, play, clock_runs")
            + " WHERE NOT EXISTS (SELECT 1 FROM tournaments WHERE code = added.code) ON CONFLICT (code) DO NOTHING";
        let rows = json_array(rooms.iter().map(|(room, _)| room));
        if self.db.execute(sql!(insert, rows)).await? < rooms.len() as u64 {
            return Ok(false);
        }
        let columns = "code, owner_id, host_id, host_cookie, guest_id, guest_cookie, seating, check_at, \
                       tournament, host_player, guest_player";
        let insert = self.store.insert_from_json("seats", columns);
        let rows = json_array(
            rooms.iter().map(|(room, seats)| NewSeats { seats, check_at: room.changed_at + life }),
        );
        self.db.execute(sql!(insert, rows)).await.map(|_| true)
    }

    pub async fn lock_open_room(&mut self, code: Code) -> StoreResult<Option<FoundRoom>> {
        let select =
            "SELECT rooms.*, seating FROM rooms JOIN seats USING (code) WHERE code = $1 AND NOT closed";
        Ok(self.db.all(sql!(self.store.locking(select, "UPDATE"), code)).await?.pop())
    }

    /// Gives the account the games that a guest cookie has played in a room.
    pub async fn adopt_games(&mut self, id: &AccountId, room: Code, cookie: &Hash) -> StoreResult<()> {
        for side in ["host", "guest"] {
            let update = format!(
                "UPDATE games SET {side}_id = $1, {side}_cookie = NULL, orphaned_at = NULL
                 WHERE {side}_cookie = $2 AND room = $3"
            );
            self.db.execute(sql!(update, id, cookie, room)).await?;
        }
        Ok(())
    }

    pub async fn lock_open_rooms_of(&mut self, id: &AccountId) -> StoreResult<Vec<FoundRoom>> {
        let rooms = self.store.rooms_where(&[HOLDS_ACCOUNT]);
        // Locking in key order keeps two players' transactions from deadlocking.
        let select = format!("SELECT rooms.*, seating FROM {rooms} AND NOT closed ORDER BY code");
        self.db.all(sql!(self.store.locking(&select, "UPDATE"), id)).await
    }

    /// Up to `limit` rooms, open or closed, that name the account and that nobody else has locked.
    pub async fn lock_some_rooms_naming(
        &mut self,
        id: &AccountId,
        limit: i64,
    ) -> StoreResult<Vec<FoundRoom>> {
        let rooms = self.store.rooms_where(&[HOLDS_ACCOUNT, REMOVED_FROM_ROOM]);
        let select = format!("SELECT rooms.*, seating FROM {rooms} LIMIT $2");
        self.db.all(sql!(self.store.locking(&select, "UPDATE SKIP LOCKED"), id, limit)).await
    }

    pub async fn delete_rooms(&mut self, codes: &[Code]) -> StoreResult<()> {
        let delete = sql!("DELETE FROM rooms WHERE code IN ({list})");
        self.db.execute(delete.list(codes.iter().map(Code::to_param))).await.map(drop)
    }

    /// Writes `saves`, whose rooms this transaction has locked, and commits. Gives how many it wrote.
    pub async fn commit(mut self, saves: &[Save]) -> StoreResult<usize> {
        let notices = self.write(saves).await?;
        self.store.commit_and_announce(self.db, &notices).await.map(|()| notices.len())
    }

    /// As [`Self::commit`], but it rolls back if a save is left out, as one is that would seat a deleted account.
    pub async fn commit_all(mut self, saves: &[Save]) -> StoreResult<bool> {
        let notices = self.write(saves).await?;
        if notices.len() < saves.len() {
            return self.db.rollback().await.map(|()| false);
        }
        self.store.commit_and_announce(self.db, &notices).await.map(|()| true)
    }

    async fn write(&mut self, saves: &[Save]) -> StoreResult<Vec<Notice>> {
        let mut notices = Vec::new();
        for saves in saves.chunks(batch::MAX_SAVES) {
            let written = batch::write(&mut self.db, saves, &self.store.feed.origin()).await?;
            notices.extend(written.into_iter().map(Notice::Changed));
        }
        Ok(notices)
    }
}
