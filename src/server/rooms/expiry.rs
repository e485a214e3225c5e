//! How long rooms and games are kept.

use std::time::Duration;

use super::Room;
use super::closing::Closure;
use crate::server::clock::{DAY, Timestamp};
use crate::server::live::edit;
use crate::server::store::{Expiring, RoomSet, Store, StoreResult};

/// From a room's last change until it is closed.
pub const OPEN_LIFETIME: Duration = DAY.saturating_mul(7);
/// The same, once both have moved in it.
pub(super) const BEGUN_LIFETIME: Duration = DAY.saturating_mul(30);
/// From then until it is deleted.
const CLOSED_LIFETIME: Duration = DAY.saturating_mul(30);
/// For a game that no account holds any more, since a guest may have its link.
const ORPHANED_GAME_LIFETIME: Duration = DAY.saturating_mul(90);

/// Closes the idle rooms that no task has closed, and deletes old rooms and games.
pub async fn expire(store: &Store, now: Timestamp) -> [(&'static str, StoreResult<u64>); 2] {
    [
        ("rooms", store.in_batches(|limit| expire_rooms(store, now, limit)).await),
        ("games", store.expire(Expiring::ORPHANED_GAMES, now - ORPHANED_GAME_LIFETIME).await),
    ]
}

/// Deals with up to `limit` rooms that are due, and gives their number.
async fn expire_rooms(store: &Store, now: Timestamp, limit: i64) -> StoreResult<u64> {
    let mut tx = store.transaction().await?;
    let due = tx.lock_due_rooms(now, limit).await?;
    if due.is_empty() {
        return Ok(0);
    }
    tx.delete_rooms_closed_by(&due, now - CLOSED_LIFETIME).await?;

    let close = |rooms: &mut [Room]| {
        rooms.iter_mut().filter(|room| room.idle_at() <= now).for_each(|room| room.close(Closure::Idle));
    };
    let damaged = edit(&mut tx, RoomSet::Open(&due), now, close).await?.damaged_codes();
    if !damaged.is_empty() {
        tx.mark_closed(&damaged, now - OPEN_LIFETIME, now).await?;
    }
    tx.postpone_rooms(&due, now, [OPEN_LIFETIME, BEGUN_LIFETIME, CLOSED_LIFETIME]).await?;
    tx.commit().await?;
    Ok(due.len() as u64)
}
