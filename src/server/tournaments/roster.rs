//! Who is in a tournament, and under what name.

use std::sync::Arc;

use super::attendance::Seat;
use super::names::generate_name;
use super::player::{Number, Player};
use super::state::Status;
use super::{Names, Refusal, Tournament};
use crate::server::clock::Timestamp;
use crate::server::domain::{AccountId, Identity, SeatLinks};
use crate::server::input::{Likeness, Name};
use crate::server::language::Language;
use crate::server::token::Hash;

const MAX_PLAYERS: usize = 500;
/// Counting those who have been removed. This bounds the size of a tournament.
const MAX_ENTRIES: usize = 2_000;

impl Tournament {
    /// Everyone who has not been removed.
    pub(super) fn listed_players(&self) -> impl Iterator<Item = (Number, &Player)> {
        self.players.iter().map(Arc::as_ref).enumerate().filter(|(_, player)| !player.removed)
    }

    /// An account's place comes before a cookie's.
    pub fn seat_of(&self, visitor: &Identity) -> Seat {
        let held = self.listed_players().filter(|(_, player)| player.identity.is_held_by(visitor));
        held.min_by_key(|(_, player)| player.identity.account.is_none()).map(|(number, _)| number)
    }

    /// Whether the visitor still has the seat. For a player, this does not search.
    pub fn keeps_seat(&self, visitor: &Identity, seat: Seat) -> bool {
        let Some(number) = seat else { return self.seat_of(visitor).is_none() };
        self.players.get(number).is_some_and(|player| !player.removed && player.identity.is_held_by(visitor))
    }

    pub(super) fn has_removed(&self, visitor: &Identity) -> bool {
        self.players.iter().any(|player| player.removed && player.identity.overlaps(visitor))
    }

    pub fn generates_names(&self) -> bool {
        self.settings.names == Names::Generated
    }

    pub(super) fn find(&self, id: &str) -> Result<Number, Refusal> {
        self.players.iter().position(|player| player.id == id).ok_or(Refusal::PlayerNotFound)
    }

    pub(super) fn join(
        &mut self,
        visitor: &Identity,
        id: &str,
        name: Option<&Name>,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        if self.seat_of(visitor).is_some() {
            return Ok(());
        }
        self.check_open_to(visitor)?;
        let number = self.free_number().ok_or(Refusal::TournamentFull)?;
        let player =
            Player { id: id.to_owned(), identity: visitor.clone(), free_at: now, ..Player::default() };
        match self.players.get_mut(number) {
            Some(forgotten) => *forgotten = Arc::new(player),
            None => self.players.push(Arc::new(player)),
        }
        self.site_full = false;
        let name = if self.generates_names() {
            let language = Language::negotiate(self.settings.language);
            generate_name(language, self.created_at, number, |name| self.is_free_for(number, name))
        } else {
            name.ok_or(Refusal::NAME_NEEDED)?.clone()
        };
        self.set_name(number, name)
    }

    /// Whether the visitor may take a new place, if there is one.
    pub fn check_open_to(&self, visitor: &Identity) -> Result<(), Refusal> {
        self.check_not_removed(visitor)?;
        self.check_not_over()?;
        if self.locked && !self.is_organiser(visitor) { Err(Refusal::TournamentLocked) } else { Ok(()) }
    }

    /// The next number. Once there are no more, it is that of the earliest player who was removed with no games.
    fn free_number(&self) -> Option<Number> {
        if self.listed_players().count() >= MAX_PLAYERS {
            return None;
        }
        if self.players.len() < MAX_ENTRIES {
            return Some(self.players.len());
        }
        let unneeded =
            self.players.iter().enumerate().filter(|(_, player)| player.removed && !player.has_rooms());
        unneeded.min_by_key(|(_, player)| player.free_at).map(|(number, _)| number)
    }

    pub(super) fn pause(&mut self, visitor: &Identity, paused: bool, now: Timestamp) -> Result<(), Refusal> {
        let number = self.seat_of(visitor).ok_or(Refusal::NotAllowed)?;
        self.check_not_over()?;
        let player = self.player_mut(number);
        if player.paused && !paused {
            player.free_at = player.free_at.max(now);
        }
        player.paused = paused;
        Ok(())
    }

    pub(super) fn rename(&mut self, id: &str, name: &str) -> Result<(), Refusal> {
        self.set_name(self.find_listed(id)?, Name::parse(name).map_err(Refusal::BadName)?)
    }

    /// A game in play goes on until its room, which is changed with this version, has recorded the loss.
    pub(super) fn remove(&mut self, number: Number) {
        let player = self.player_mut(number);
        player.removed = true;
        player.links = SeatLinks::default();
        player.set_name(Name::default());
    }

    /// Leaves nothing of a deleted account. It ends one that the account runs, and a finished one keeps its standings.
    pub(super) fn forget_account(&mut self, id: &AccountId, now: Timestamp) {
        if self.organiser.take_if(|organiser| organiser == id).is_some() {
            self.end(now);
        }
        for number in 0..self.players.len() {
            if self.players[number].identity.account.as_ref() != Some(id) {
                continue;
            }
            if self.status != Status::Finished {
                self.remove(number);
            }
            let player = self.player_mut(number);
            player.identity = Identity::default();
            player.set_name(Name::default());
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
        if player.links.offer(&player.identity, token, now) { Ok(()) } else { Err(Refusal::NotAllowed) }
    }

    pub(super) fn claim_seat(
        &mut self,
        visitor: &Identity,
        token: &Hash,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        if self.seat_of(visitor).is_some() {
            return Ok(());
        }
        let offered = self.players.iter().position(|player| player.links.accepts(token, now));
        let player = self.player_mut(offered.ok_or(Refusal::BadSeatLink)?);
        player.links.hand_over(&mut player.identity, visitor);
        self.check_not_removed(visitor)
    }

    fn find_listed(&self, id: &str) -> Result<Number, Refusal> {
        self.find(id).ok().filter(|&number| !self.players[number].removed).ok_or(Refusal::PlayerNotFound)
    }

    pub(super) fn set_name(&mut self, number: Number, name: Name) -> Result<(), Refusal> {
        if !self.is_free_for(number, &name) {
            return Err(Refusal::NameTaken);
        }
        self.player_mut(number).set_name(name);
        Ok(())
    }

    fn is_free_for(&self, number: Number, name: &Name) -> bool {
        let likeness = Likeness::of(name);
        let mimics_organiser = likeness.resembles(&self.organiser_likeness)
            && !self.is_organiser(&self.players[number].identity);
        let mut others = self.listed_players().filter(|&(other, _)| other != number);
        !mimics_organiser && !others.any(|(_, other)| likeness.resembles(&other.likeness))
    }

    fn check_not_removed(&self, visitor: &Identity) -> Result<(), Refusal> {
        if self.has_removed(visitor) { Err(Refusal::Removed) } else { Ok(()) }
    }
}
