//! How long rooms and games are kept.

use std::time::Duration;

use crate::server::clock::{DAY, Timestamp};
use crate::server::store::{Expiring, RoomLifetime, Store, StoreResult};

pub const ROOM_LIFETIME: RoomLifetime =
    RoomLifetime { open: DAY.saturating_mul(7), closed: DAY.saturating_mul(30) };
/// For a game that no account holds any more, since a guest may have its link.
const ORPHANED_GAME_LIFETIME: Duration = DAY.saturating_mul(90);

/// Closes the idle rooms that no task has closed, and deletes old rooms and games.
pub async fn expire(store: &Store, now: Timestamp) -> [(&'static str, StoreResult<u64>); 2] {
    [
        ("rooms", store.expire_rooms(ROOM_LIFETIME, now).await),
        ("games", store.expire(Expiring::ORPHANED_GAMES, now - ORPHANED_GAME_LIFETIME).await),
    ]
}
