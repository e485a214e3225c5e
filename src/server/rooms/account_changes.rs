//! What a change to an account does to one of its rooms.

use super::closing::Closure;
use super::pairing::Entrant;
use super::state::Departure;
use super::{Refusal, Room};
use crate::server::domain::{AccountId, Identity};
use crate::server::input::Name;
use crate::server::token::new_id;

impl Room {
    pub fn rename_account(&mut self, id: &AccountId, name: &Name) {
        if self.kind().manages_own_seats()
            && let Some(mark) = self.mark_of(&Identity::of_account(id))
            && let Some(player) = &mut self.seating_mut().players[mark]
        {
            player.name = name.clone();
        }
    }

    /// Gives the seat that the visitor's guest cookie holds to their account.
    pub fn adopt_seat(&mut self, visitor: &Identity) -> Result<(), Refusal> {
        self.seating_mut().adopt(visitor)
    }

    /// Takes a deleted account out: it closes a room that it owns, and leaves any other. Either loses a round
    /// that both have moved in.
    pub fn forget_account(&mut self, id: &AccountId) {
        self.seating_mut().forget_removed(id);
        let was_contested = self.is_contested();
        let is_owner = self.seating_mut().owner.take_if(|owner| owner == id).is_some();
        if is_owner {
            self.close(Closure::HostGone);
        }
        let Some(mark) = self.mark_of(&Identity::of_account(id)) else { return };
        if is_owner {
            if was_contested {
                self.departure = Some(Departure::Forfeit(new_id()));
            }
            self.seating_mut().players[mark] = None;
        } else if self.kind().manages_own_seats() {
            self.leave(mark, new_id);
        } else {
            self.seat(mark, Entrant::default());
        }
    }

    /// Leaves nobody waiting for a disabled account: it closes a room that it owns, and leaves any other.
    /// A tournament's game is left to its clock.
    pub fn withdraw_account(&mut self, id: &AccountId) {
        let account = Identity::of_account(id);
        if self.seating.is_owner(&account) {
            self.close(Closure::HostGone);
        } else if let Some(mark) = self.mark_of(&account).filter(|_| self.kind().manages_own_seats()) {
            self.vacate(mark);
        }
    }
}
