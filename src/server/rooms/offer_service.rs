//! The transactions that change both rooms of an [offer](super::offer).

use super::{Refusal, Room, Rooms};
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::input::Code;
use crate::server::live::edit;
use crate::server::store::{RoomSet, Store, StoreResult};

impl Rooms {
    /// Takes the seat that `new` keeps for O of `old`.
    pub async fn accept(&self, old: Code, new: Code, visitor: &Identity) -> StoreResult<Result<(), Refusal>> {
        let accept = |rooms: &mut [Room]| {
            let (mut new_rooms, mut old_rooms): (Vec<_>, Vec<_>) =
                rooms.iter_mut().partition(|room| room.code == new);
            let new_room = new_rooms.pop().ok_or(Refusal::RoomClosed)?;
            if let Some(old_room) = old_rooms.pop().filter(|room| room.partner() == Some(new)) {
                return old_room.accept(new_room, visitor);
            }
            // Either a twin of this request has been here, or the offer was withdrawn and this room is left over.
            new_room.drop_offer();
            if new_room.closed { Err(Refusal::RoomClosed) } else { Ok(()) }
        };
        let mut tx = self.store.transaction().await?;
        let outcome =
            edit(&mut tx, RoomSet::Open(&[old, new]), self.clock.now(), accept).await?.undamaged()?;
        // A left-over room is closed even though the visitor is refused.
        tx.commit().await.map(|()| outcome)
    }
}

/// Tidies up after `previous` has dropped its side of an offer. If this fails the offer is dead all the
/// same, and the other room finds that out when someone tries to accept.
pub async fn release_partner(store: &Store, previous: &Room, now: Timestamp) {
    let Some(partner) = previous.partner() else { return };
    let drop_offer = |rooms: &mut [Room]| {
        rooms.iter_mut().filter(|room| room.partner() == Some(previous.code)).for_each(Room::drop_offer);
    };
    let release = async {
        let mut tx = store.transaction().await?;
        edit(&mut tx, RoomSet::Open(&[partner]), now, drop_offer).await?.undamaged()?;
        tx.commit().await
    };
    if let Err(error) = release.await {
        tracing::warn!("cannot clear away a withdrawn offer: {error}");
    }
}
