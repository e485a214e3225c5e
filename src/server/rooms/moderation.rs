//! What the operator does to rooms, from outside their tasks.

use serde::Serialize;

use super::closing::Closure;
use super::offer_service::release_partner;
use super::{Room, Status};
use crate::Mark;
use crate::server::clock::Timestamp;
use crate::server::input::{Code, Name, Search};
use crate::server::live::edit;
use crate::server::store::{FoundRoom, RoomSet, Store, StoreResult};

#[derive(Serialize)]
pub struct RoomSummary {
    code: Code,
    status: Status,
    changed_at: String,
    host: Option<Name>,
    guest: Option<Name>,
}

/// The open rooms with a player whose name matches, last changed last.
pub async fn list(store: &Store, search: &Search) -> StoreResult<Vec<RoomSummary>> {
    let pick = |found: FoundRoom| {
        let room = Room::restore(&found).ok()?;
        let [host, guest] =
            [Mark::X, Mark::O].map(|mark| Some(room.seating.players[mark].as_ref()?.name.clone()));
        let is_wanted = [&host, &guest].into_iter().flatten().any(|name| search.matches(name.as_str()));
        let changed_at = room.changed_at.rfc3339_millis();
        is_wanted.then(|| RoomSummary { code: room.code, status: room.status(), changed_at, host, guest })
    };
    let mut rooms = store.scan_open_rooms(pick).await?;
    rooms.sort_by(|one, other| one.changed_at.cmp(&other.changed_at));
    Ok(rooms)
}

/// Drops any round in play, and O's name. Gives false unless it is an open room, and not a tournament's.
pub async fn close(store: &Store, code: Code, now: Timestamp) -> StoreResult<bool> {
    let close = |rooms: &mut [Room]| {
        let room = rooms.first_mut().filter(|room| room.kind().manages_own_seats())?;
        let before = room.clone();
        room.close(Closure::Operator);
        room.vacate(Mark::O);
        Some(before)
    };
    let mut tx = store.transaction().await?;
    let Some(room) = edit(&mut tx, RoomSet::Open(&[code]), now, close).await?.undamaged()? else {
        return Ok(false);
    };
    tx.commit().await?;
    release_partner(store, &room, now).await;
    Ok(true)
}
