//! Moving a guest's place to another browser, or to an account.

use super::{Refusal, Tournament};
use crate::server::clock::Timestamp;
use crate::server::domain::{Identity, SeatLinks};
use crate::server::token::Hash;

impl Tournament {
    /// Gives the place that the visitor's guest cookie holds to their account, unless that has one or has been removed.
    pub(super) fn adopt(&mut self, visitor: &Identity) {
        let account = Identity { cookie: None, ..visitor.clone() };
        if let Some(number) = self.seat_of(visitor).filter(|&number| self.players[number].is_guest())
            && !self.has_removed(&account)
        {
            let player = self.player_mut(number);
            player.identity = visitor.clone();
            player.links = SeatLinks::default();
        }
    }

    pub(super) fn offer_seat(
        &mut self,
        visitor: &Identity,
        id: &str,
        token: &Hash,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        if !self.is_organiser(visitor) {
            return Err(Refusal::NotAllowed);
        }
        let player = self.player_mut(self.find_listed(id)?);
        if !player.is_guest() {
            return Err(Refusal::NotAllowed);
        }
        player.links.offer(token, now);
        Ok(())
    }

    /// The link comes from the organiser, so it admits a browser that was removed, and replaces any place that it has.
    pub(super) fn claim_seat(
        &mut self,
        visitor: &Identity,
        token: &Hash,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        let Some(offered) = self.players.iter().position(|player| player.links.accepts(token, now)) else {
            let own = self.seat_of(visitor).map(|number| &self.players[number]);
            let is_repeat = own.is_some_and(|player| player.used_link.as_ref() == Some(token));
            return if is_repeat { Ok(()) } else { Err(Refusal::BadSeatLink) };
        };
        if let Some(own) = self.seat_of(visitor).filter(|&own| own != offered) {
            self.release(own);
        }
        let player = self.player_mut(offered);
        player.links.hand_over(&mut player.identity, visitor);
        player.used_link = Some(token.clone());
        Ok(())
    }
}
