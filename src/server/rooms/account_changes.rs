//! What a change to an account does to one of its rooms, as a save.

use super::pairing::Entrant;
use super::state::Departure;
use super::{Refusal, Room};
use crate::server::clock::Timestamp;
use crate::server::identity::Identity;
use crate::server::input::Name;
use crate::server::store::{AccountId, FoundRoom, Save, StoreResult};
use crate::server::token::new_id;

/// The save that puts the account's seat under a new name. `None` if that changes nothing, or the room cannot be read.
///
/// A tournament's rooms keep the name that the tournament has.
pub fn rename_account(found: &FoundRoom, id: &AccountId, name: &Name) -> Option<Save> {
    let room = Room::restore(found).ok().filter(|room| room.tournament().is_none())?;
    let mut next = room.clone();
    next.seating_mut().players[room.mark_of(&Identity::of_account(id))?].as_mut()?.name = name.clone();
    // A new name is no sign of life, so it does not put off the room's expiry.
    room.change_to(next, room.changed_at)
}

/// The save that gives the visitor's seat as a guest to their account. `None` if it is the account's already.
pub fn adopt_seat(found: &FoundRoom, visitor: &Identity) -> StoreResult<Result<Option<Save>, Refusal>> {
    let room = Room::restore(found)?;
    let mut next = room.clone();
    let adopted = next.seating_mut().adopt(visitor);
    Ok(adopted.map(|()| room.change_to(next, room.changed_at)))
}

/// The save that takes the account out: it closes a room that it owns, and leaves any other. Either loses a round
/// that both have moved in. `None` if the room cannot be read.
pub fn forget_account(found: &FoundRoom, id: &AccountId, now: Timestamp) -> Option<Save> {
    let room = Room::restore(found).ok()?;
    let mut next = room.clone();
    next.seating_mut().forget_removed(id);
    let mark = room.mark_of(&Identity::of_account(id));
    if next.seating_mut().owner.take_if(|owner| owner == id).is_some() {
        next.closed = true;
        if let Some(mark) = mark {
            next.departure = room.is_contested().then(|| Departure::Forfeit(new_id())).or(next.departure);
            next.seating_mut().players[mark] = None;
        }
    } else if let Some(mark) = mark {
        if room.tournament().is_some() {
            next.seat(mark, Entrant::default())
        } else {
            next.leave(mark, new_id)
        }
    }
    room.change_to(next, if room.closed || mark.is_none() { room.changed_at } else { now })
}

/// The save that leaves nobody waiting for a disabled account: it closes a room that it owns, and leaves any other.
/// A tournament's game is left to its clock.
pub fn withdraw_account(found: &FoundRoom, id: &AccountId, now: Timestamp) -> Option<Save> {
    let room = Room::restore(found).ok().filter(|room| room.tournament().is_none())?;
    let (mut next, account) = (room.clone(), Identity::of_account(id));
    if room.seating.is_owner(&account) {
        next.closed = true;
    } else {
        next.vacate(room.mark_of(&account)?);
    }
    room.change_to(next, now)
}
