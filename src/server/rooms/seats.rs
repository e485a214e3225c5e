//! Who sits where, and who owns the room. Owning it, having an account and playing X are separate facts.

use serde::{Deserialize, Serialize};
use strum::{AsRefStr, EnumString};
use utoipa::ToSchema;

use super::Refusal;
use super::by_mark::ByMark;
use super::kind::Kind;
use super::move_clock::Allowance;
use super::offer::Offer;
use super::pairing::Pairing;
use crate::Mark;
use crate::server::clock::Timestamp;
use crate::server::domain::{AccountId, Identity, SeatLinks};
use crate::server::input::{Code, Name};
use crate::server::token::Hash;

/// This bounds the size of a room. Past it, the oldest is forgotten.
const MAX_REMOVED: usize = 200;

/// Who opens each round. With `alternate`, the host opens the odd ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, AsRefStr, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Starter {
    Host,
    Guest,
    Alternate,
}

impl Starter {
    pub(super) fn opener(self, round: u32) -> Mark {
        match (self, round % 2) {
            (Self::Host, _) | (Self::Alternate, 1) => Mark::X,
            _ => Mark::O,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    #[serde(rename = "is")]
    pub identity: Identity,
    pub name: Name,
    #[serde(default, skip_serializing_if = "SeatLinks::is_empty")]
    links: SeatLinks,
    /// The guest cookie that a link last took this seat from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    moved_from: Option<Hash>,
}

impl Player {
    pub fn new(identity: Identity, name: Name) -> Self {
        Self { identity, name, links: SeatLinks::default(), moved_from: None }
    }
}

/// The part of a room that play leaves alone. Its JSON is the `seating` column, which every later
/// version must go on reading.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seating {
    /// May remove a player and close the room, which counts against this account's quota.
    pub owner: Option<AccountId>,
    pub starter: Starter,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allowance: Option<Allowance>,
    #[serde(flatten)]
    pub players: ByMark<Option<Player>>,
    /// The players whom the owner has removed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    removed: Vec<Identity>,
    /// The room that O has been offered in place of this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<Offer>,
    /// The room whose O this one keeps its free seat for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows: Option<Code>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pairing: Option<Box<Pairing>>,
}

impl Seating {
    pub fn new(
        owner: Option<AccountId>,
        starter: Starter,
        allowance: Option<Allowance>,
        players: ByMark<Option<Player>>,
    ) -> Self {
        Self {
            owner,
            starter,
            allowance,
            players,
            removed: Vec::new(),
            next: None,
            follows: None,
            pairing: None,
        }
    }

    pub fn kind(&self) -> Kind {
        if self.pairing.is_some() { Kind::Tournament } else { Kind::Friendly }
    }

    /// Keeps the free seat for O of another room, and keeps out whoever is kept out there.
    pub fn follow(&mut self, code: Code, other: &Self) {
        self.follows = Some(code);
        self.removed.clone_from(&other.removed);
    }

    /// `None` for a spectator. An account's seat comes before a cookie's.
    pub fn mark_of(&self, visitor: &Identity) -> Option<Mark> {
        let held = |by_account: bool| {
            let is_held =
                |holder: &Identity| holder.account.is_some() == by_account && holder.is_held_by(visitor);
            self.players.find(|player| player.as_ref().is_some_and(|player| is_held(&player.identity)))
        };
        held(true).or_else(|| held(false))
    }

    pub fn is_owner(&self, visitor: &Identity) -> bool {
        self.owner.is_some() && self.owner == visitor.account
    }

    pub fn free_seat(&self) -> Option<Mark> {
        self.players.find(Option::is_none)
    }

    pub fn join(&mut self, visitor: &Identity, name: Option<&Name>) -> Result<(), Refusal> {
        self.check_not_removed(visitor)?;
        let mark = self.free_seat().filter(|_| self.follows.is_none()).ok_or(Refusal::RoomFull)?;
        self.players[mark] = Some(Player::new(visitor.clone(), name.ok_or(Refusal::NameNeeded)?.clone()));
        Ok(())
    }

    /// For the visitor's own seat or, from the owner, for their opponent's.
    pub fn offer_seat(&mut self, visitor: &Identity, token: &Hash, now: Timestamp) -> Result<(), Refusal> {
        let own = self.mark_of(visitor).filter(|_| self.kind().manages_own_seats());
        let mark = if self.is_owner(visitor) { Some(own.map_or(Mark::O, |own| !own)) } else { own };
        let player = mark.and_then(|mark| self.players[mark].as_mut());
        // An account signs in instead.
        let guest = player.filter(|player| player.identity.is_guest()).ok_or(Refusal::NotAllowed)?;
        guest.links.offer(token, now);
        Ok(())
    }

    pub fn claim_seat(&mut self, visitor: &Identity, token: &Hash, now: Timestamp) -> Result<(), Refusal> {
        let mark = self
            .players
            .find(|player| player.as_ref().is_some_and(|player| player.links.accepts(token, now)));
        let guest = mark.and_then(|mark| self.players[mark].as_mut()).ok_or(Refusal::BadSeatLink)?;
        guest.moved_from.clone_from(&guest.identity.cookie);
        guest.links.hand_over(&mut guest.identity, visitor);
        self.check_not_removed(visitor)
    }

    /// Gives the seat that the visitor's guest cookie holds to their account.
    pub fn adopt(&mut self, visitor: &Identity) -> Result<(), Refusal> {
        let mark =
            self.mark_of(visitor).filter(|_| self.kind().manages_own_seats()).ok_or(Refusal::NotAllowed)?;
        if let Some(guest) = self.players[mark].as_ref().filter(|player| player.identity.account.is_none()) {
            self.check_not_removed(visitor)?;
            self.players[mark] = Some(Player::new(visitor.clone(), guest.name.clone()));
        }
        Ok(())
    }

    /// Keeps the player from taking a seat again, as that account or from that browser.
    pub fn ban(&mut self, mark: Mark) -> Result<(), Refusal> {
        let player = self.players[mark].as_ref().ok_or(Refusal::NotPlaying)?;
        self.removed.push(player.identity.clone());
        self.removed.drain(..self.removed.len().saturating_sub(MAX_REMOVED));
        Ok(())
    }

    pub fn forget_removed(&mut self, account: &AccountId) {
        self.removed.retain(|removed| removed.account.as_ref() != Some(account));
    }

    /// Whether a seat link has taken a seat from the visitor's browser.
    pub fn has_moved_from(&self, visitor: &Identity) -> bool {
        let was_theirs = |player: &Player| player.moved_from.is_some() && player.moved_from == visitor.cookie;
        self.players.find(|player| player.as_ref().is_some_and(was_theirs)).is_some()
    }

    /// The browser from which a seat link took the visitor's seat.
    pub fn earlier_holder(&self, visitor: &Identity) -> Option<&Hash> {
        self.players[self.mark_of(visitor)?].as_ref()?.moved_from.as_ref()
    }

    pub fn has_removed(&self, visitor: &Identity) -> bool {
        self.removed.iter().any(|removed| removed.overlaps(visitor))
    }

    fn check_not_removed(&self, visitor: &Identity) -> Result<(), Refusal> {
        if self.has_removed(visitor) { Err(Refusal::Removed) } else { Ok(()) }
    }
}
