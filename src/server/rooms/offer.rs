//! Another board: a finished room points to a new one, whose seat is kept for its O.
//!
//! The offer stands while each room names the other. Making and accepting it change both in one transaction.

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::closing::Closure;
use super::seats::Player;
use super::state::{Departure, Room, Status};
use super::view::Rule;
use crate::Mark;
use crate::server::domain::Identity;
use crate::server::input::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Offer {
    #[schema(value_type = String)]
    pub code: Code,
    pub rule: Rule,
}

impl Room {
    /// Offers `new`, which has not been stored yet, to this room's O.
    pub(super) fn offer(&mut self, new: &mut Self, host: &Identity) -> Result<(), Refusal> {
        if !self.seating.is_owner(host) {
            return Err(Refusal::NotAllowed);
        }
        self.check_status(Status::Finished, Refusal::NotFinished)?;
        new.seating_mut().follow(self.code, &self.seating);
        self.rematch = Default::default();
        self.seating_mut().next = Some(Offer { code: new.code, rule: new.rule() });
        self.changed_at = new.changed_at;
        Ok(())
    }

    /// Closes this room, and seats its O in `new` as they sat here.
    pub(super) fn accept(&mut self, new: &mut Self, visitor: &Identity) -> Result<(), Refusal> {
        let player = self.seating.players.o.as_ref().filter(|_| self.mark_of(visitor) == Some(Mark::O));
        let player = player.ok_or(Refusal::RoomFull)?;
        new.seating_mut().players.o = Some(Player::new(player.identity.clone(), player.name.clone()));
        new.seating_mut().follows = None;
        self.departure = Some(Departure::MovedOn);
        self.close(Closure::MovedOn);
        Ok(())
    }

    /// The offer that stands, or in a closed room the one that was accepted.
    pub(super) fn next(&self) -> Option<Offer> {
        self.seating.next.filter(|_| !self.closed || self.departure == Some(Departure::MovedOn))
    }

    pub fn next_code(&self) -> Option<Code> {
        self.next().map(|offer| offer.code)
    }

    /// The other room of an offer that stands, as far as this one knows.
    pub(super) fn partner(&self) -> Option<Code> {
        let partner = self.seating.follows.or(self.seating.next.map(|offer| offer.code));
        partner.filter(|_| !self.closed)
    }

    /// Ends this room's side of an offer that its partner has dropped.
    pub(super) fn drop_offer(&mut self) {
        if self.seating.follows.is_some() {
            self.close(Closure::OfferDropped);
        }
        self.withdraw_offer();
    }

    pub(super) fn withdraw_offer(&mut self) {
        if self.seating.next.is_some() {
            self.seating_mut().next = None;
        }
    }
}
