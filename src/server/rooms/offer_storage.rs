//! The transactions that change both rooms of an [offer](super::offer).

use super::state::Room;
use super::{Refusal, Rooms};
use crate::server::clock::Timestamp;
use crate::server::identity::Identity;
use crate::server::input::Code;
use crate::server::store::{Save, Store, StoreResult, Transaction};

impl Rooms {
    /// Takes the seat that `new` keeps for the guest of `old`.
    pub async fn accept(&self, old: Code, new: Code, visitor: &Identity) -> StoreResult<Result<(), Refusal>> {
        let mut tx = self.store.transaction().await?;
        // In the order of their codes, as other transactions lock rooms, so that none waits for another in a ring.
        let first = lock(&mut tx, old.min(new)).await?;
        let second = lock(&mut tx, old.max(new)).await?;
        let (old_room, new_room) = if old < new { (first, second) } else { (second, first) };
        let old = old_room.filter(|room| room.partner() == Some(new));
        let Some(new) = new_room else { return Ok(Err(Refusal::RoomClosed)) };
        let now = self.clock.now();
        let mut next_new = new.clone();
        let Some(old) = old else {
            // Either a twin of this request has been here, or the offer was withdrawn and this room is left over.
            next_new.drop_offer();
            let outcome = if next_new.closed { Err(Refusal::RoomClosed) } else { Ok(()) };
            return tx.commit(&saves([(&new, next_new)], now)).await.map(|_| outcome);
        };
        let mut next_old = old.clone();
        if let Err(refusal) = next_old.accept(&mut next_new, visitor) {
            return Ok(Err(refusal));
        }
        let is_committed = tx.commit_all(&saves([(&old, next_old), (&new, next_new)], now)).await?;
        Ok(if is_committed { Ok(()) } else { Err(Refusal::NotAllowed) })
    }
}

/// Tidies up after `previous` has dropped its side of an offer. If this fails the offer is dead all the
/// same, and the other room finds that out when someone tries to accept.
pub async fn release_partner(store: &Store, previous: &Room, now: Timestamp) {
    let release = async {
        let Some(code) = previous.partner() else { return Ok(0) };
        let mut tx = store.transaction().await?;
        let partner = lock(&mut tx, code).await?.filter(|room| room.partner() == Some(previous.code));
        let Some(partner) = partner else { return Ok(0) };
        let mut next = partner.clone();
        next.drop_offer();
        tx.commit(&saves([(&partner, next)], now)).await
    };
    if let Err(error) = release.await {
        tracing::warn!("cannot clear away a withdrawn offer: {error}");
    }
}

pub async fn lock(tx: &mut Transaction<'_>, code: Code) -> StoreResult<Option<Room>> {
    tx.lock_open_room(code).await?.as_ref().map(Room::restore).transpose()
}

pub fn saves<const N: usize>(changes: [(&Room, Room); N], now: Timestamp) -> Vec<Save> {
    changes.into_iter().filter_map(|(room, next)| room.change_to(next, now)).collect()
}
