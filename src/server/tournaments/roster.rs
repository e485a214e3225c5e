//! Who is in a tournament.

use std::sync::Arc;

use super::attendance::Seat;
use super::player::{Number, Player};
use super::state::Status;
use super::{NameChoices, Refusal, Tournament};
use crate::server::clock::Timestamp;
use crate::server::domain::{AccountId, Identity, SeatLinks};
use crate::server::input::Name;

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

    pub fn has_player(&self, id: &str) -> bool {
        self.find(id).is_ok()
    }

    pub(super) fn find(&self, id: &str) -> Result<Number, Refusal> {
        self.players.iter().position(|player| player.id == id).ok_or(Refusal::PlayerNotFound)
    }

    pub(super) fn join(
        &mut self,
        visitor: &Identity,
        id: &str,
        names: &NameChoices,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        if let Some(number) = self.seat_of(visitor) {
            let is_change = names.typed.is_some() && self.may_change_name(number);
            return if is_change { self.choose_name(number, names) } else { Ok(()) };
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
        self.choose_name(number, names)
    }

    pub(super) fn leave(&mut self, visitor: &Identity) -> Result<(), Refusal> {
        let Some(number) = self.seat_of(visitor) else { return Ok(()) };
        if self.status != Status::Waiting {
            return Err(Refusal::AlreadyStarted);
        }
        self.release(number);
        Ok(())
    }

    /// Parts a place from its holder, who is not kept out. It stays in the standings only if it has games.
    pub(super) fn release(&mut self, number: Number) {
        if !self.players[number].has_rooms() {
            self.remove(number);
        }
        self.player_mut(number).identity = Identity::default();
    }

    /// Whether the visitor may take a new place, if there is one.
    pub fn check_open_to(&self, visitor: &Identity) -> Result<(), Refusal> {
        if self.has_removed(visitor) {
            return Err(Refusal::Removed);
        }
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

    /// A game in play goes on until its room, which is changed with this version, has recorded the loss.
    pub(super) fn remove(&mut self, number: Number) {
        let player = self.player_mut(number);
        player.removed = true;
        player.links = SeatLinks::default();
        player.name = Name::default();
    }

    /// Undoes a removal. That erased the name, so the organiser gives it again.
    pub(super) fn restore_player(&mut self, id: &str, name: &str, now: Timestamp) -> Result<(), Refusal> {
        let number = self.find(id)?;
        if !self.players[number].removed {
            return Ok(());
        }
        if !self.players[number].can_return() {
            return Err(Refusal::PlayerNotFound);
        }
        if self.listed_players().count() >= MAX_PLAYERS {
            return Err(Refusal::TournamentFull);
        }
        // A seat link may have given their browser another place meanwhile.
        let has_other_seat = self.seat_of(&self.players[number].identity).is_some();
        let player = self.player_mut(number);
        player.removed = false;
        player.free_at = player.free_at.max(now);
        if has_other_seat {
            player.identity = Identity::default();
        }
        self.rename(number, name)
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
            player.name = Name::default();
        }
    }

    pub(super) fn find_listed(&self, id: &str) -> Result<Number, Refusal> {
        self.find(id).ok().filter(|&number| !self.players[number].removed).ok_or(Refusal::PlayerNotFound)
    }
}
