//! Moving a guest's place to another browser.

use super::{Refusal, Tournament};
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::token::Hash;

impl Tournament {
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
