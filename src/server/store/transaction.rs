//! A transaction that a service can hold, and its steps for accounts and rooms. Moves do not come here,
//! but go through the [`Writer`](super::Writer).

use std::time::Duration;

use serde::Serialize;

use super::db::Db;
use super::sql::{ToParam, json_array};
use super::{FoundRoom, Notice, RoomRow, RoomSet, Save, SeatsRow, Store, StoreError, StoreResult, batch};
use crate::server::clock::Timestamp;
use crate::server::domain::AccountId;
use crate::server::input::{Code, Name};

/// It is rolled back if it is dropped.
pub struct Transaction<'a> {
    pub(super) store: &'a Store,
    pub(super) db: Db,
    /// What every server is told when this commits.
    pub(super) notices: Vec<Notice>,
}

impl Store {
    pub async fn transaction(&self) -> StoreResult<Transaction<'_>> {
        Ok(Transaction { store: self, db: self.begin().await?, notices: Vec::new() })
    }

    /// A transaction that holds off other changes to the account, and the account's name, if it exists.
    pub async fn lock_account(&self, id: &AccountId) -> StoreResult<Option<(Transaction<'_>, Name)>> {
        let mut db = self.begin_for(id).await?;
        let select = "SELECT name FROM accounts WHERE id = $1 AND deleted_at IS NULL";
        let name = db.texts(sql!(self.locking(select, "NO KEY UPDATE"), id)).await?.pop();
        Ok(name.map(|name| (Transaction { store: self, db, notices: Vec::new() }, name.into())))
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
    /// then be rolled back.
    pub async fn insert_rooms(&mut self, rooms: &[(RoomRow, SeatsRow)], life: Duration) -> StoreResult<bool> {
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

    pub async fn lock_rooms(&mut self, rooms: RoomSet<'_>) -> StoreResult<Vec<FoundRoom>> {
        self.db.all(self.store.lock_rooms_query(rooms)).await
    }

    /// Writes the next versions of rooms that this transaction has locked.
    pub async fn save_rooms(&mut self, saves: &[Save]) -> StoreResult<()> {
        for saves in saves.chunks(batch::MAX_SAVES) {
            let written = batch::write(&mut self.db, saves, &self.store.feed.origin()).await?;
            // A save is left out if it would seat an account that is being deleted.
            if written.len() < saves.len() {
                return Err(StoreError::Locked);
            }
            self.notices.extend(written.into_iter().map(Notice::Changed));
        }
        Ok(())
    }

    pub async fn delete_rooms(&mut self, codes: &[Code]) -> StoreResult<()> {
        let delete = sql!("DELETE FROM rooms WHERE code IN ({list})");
        self.db.execute(delete.list(codes.iter().map(Code::to_param))).await.map(drop)
    }

    pub async fn commit(self) -> StoreResult<()> {
        self.store.commit_and_announce(self.db, &self.notices).await
    }
}
