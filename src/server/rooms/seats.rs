//! Who sits where. A seat belongs to an account or a guest cookie, never to a name or a socket.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Refusal;
use crate::Mark;
use crate::server::clock::Timestamp;
use crate::server::input::Name;
use crate::server::store::AccountId;
use crate::server::token::Hash;

const SEAT_LINK_LIFE: Duration = Duration::from_mins(10);

/// Who opens each round. With `alternate`, the host opens the odd ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Starter {
    Host,
    Guest,
    Alternate,
}

impl Starter {
    pub fn parse(text: &str) -> Option<Self> {
        [Self::Host, Self::Guest, Self::Alternate].into_iter().find(|starter| starter.as_str() == text)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Guest => "guest",
            Self::Alternate => "alternate",
        }
    }

    pub(super) fn opener(self, round: u32) -> Mark {
        match (self, round % 2) {
            (Self::Host, _) | (Self::Alternate, 1) => Mark::X,
            _ => Mark::O,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    Host,
    Guest,
    Spectator,
}

impl Seat {
    pub fn mark(self) -> Option<Mark> {
        match self {
            Self::Host => Some(Mark::X),
            Self::Guest => Some(Mark::O),
            Self::Spectator => None,
        }
    }
}

/// What a browser's cookies prove.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<AccountId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cookie: Option<Hash>,
}

impl Identity {
    /// Whether `visitor` holds a seat that was taken as `self`. An account's seat does not stay
    /// with the browser that took it.
    fn admits(&self, visitor: &Self) -> bool {
        if self.account.is_some() { self.account == visitor.account } else { self.has_cookie_of(visitor) }
    }

    /// Whether `visitor` is the same account or the same browser.
    fn resembles(&self, visitor: &Self) -> bool {
        self.admits(visitor) || self.has_cookie_of(visitor)
    }

    fn has_cookie_of(&self, visitor: &Self) -> bool {
        self.cookie.is_some() && self.cookie == visitor.cookie
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    #[serde(rename = "is")]
    pub identity: Identity,
    pub name: Name,
}

/// The part of a room that play leaves alone. Its JSON is the `seating` column, which every later
/// version must go on reading.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seating {
    pub starter: Starter,
    pub host: Player,
    pub guest: Option<Player>,
    /// The guest whom the host removed last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    removed: Option<Identity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    link: Option<(Hash, Timestamp)>,
}

impl Seating {
    pub fn new(starter: Starter, host: AccountId, name: Name) -> Self {
        let host = Player { identity: Identity { account: Some(host), cookie: None }, name };
        Self { starter, host, guest: None, removed: None, link: None }
    }

    pub fn seat_of(&self, visitor: &Identity) -> Seat {
        if self.host.identity.admits(visitor) {
            Seat::Host
        } else if self.guest.as_ref().is_some_and(|guest| guest.identity.admits(visitor)) {
            Seat::Guest
        } else {
            Seat::Spectator
        }
    }

    pub fn join(&mut self, visitor: &Identity, name: Option<&Name>) -> Result<(), Refusal> {
        self.check_welcome(visitor)?;
        if self.guest.is_some() {
            return Err(Refusal::RoomFull);
        }
        self.guest =
            Some(Player { identity: visitor.clone(), name: name.ok_or(Refusal::NameNeeded)?.clone() });
        Ok(())
    }

    pub fn offer_seat(&mut self, seat: Seat, token: &Hash, now: Timestamp) -> Result<(), Refusal> {
        if seat != Seat::Guest || self.guest.as_ref().is_some_and(|guest| guest.identity.account.is_some()) {
            return Err(Refusal::NotAllowed);
        }
        self.link = Some((token.clone(), now + SEAT_LINK_LIFE));
        Ok(())
    }

    pub fn claim_seat(&mut self, visitor: &Identity, token: &Hash, now: Timestamp) -> Result<(), Refusal> {
        self.link
            .take()
            .filter(|(offered, ends)| offered == token && now < *ends)
            .ok_or(Refusal::BadSeatLink)?;
        self.check_welcome(visitor)?;
        self.guest.as_mut().ok_or(Refusal::BadSeatLink)?.identity.cookie.clone_from(&visitor.cookie);
        Ok(())
    }

    /// Keeps the guest from taking the seat again.
    pub fn bar_guest(&mut self) -> Result<(), Refusal> {
        self.removed = Some(self.guest.as_ref().ok_or(Refusal::NotPlaying)?.identity.clone());
        Ok(())
    }

    pub fn free_seat(&mut self) {
        (self.guest, self.link) = (None, None);
    }

    fn check_welcome(&self, visitor: &Identity) -> Result<(), Refusal> {
        let was_removed = self.removed.as_ref().is_some_and(|removed| removed.resembles(visitor));
        if was_removed { Err(Refusal::Removed) } else { Ok(()) }
    }
}
