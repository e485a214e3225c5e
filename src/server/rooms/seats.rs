//! Who sits where. A seat belongs to an account or a guest cookie, never to a name or a socket.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Mark;
use crate::server::input::Name;
use crate::server::store::AccountId;
use crate::server::token::Hash;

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
    pub(super) fn admits(&self, visitor: &Self) -> bool {
        if self.account.is_some() { self.account == visitor.account } else { self.has_cookie_of(visitor) }
    }

    /// Whether `visitor` is the same account or the same browser.
    pub(super) fn resembles(&self, visitor: &Self) -> bool {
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
    pub wins: u32,
    pub rematch: bool,
}
