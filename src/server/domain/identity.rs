//! Who someone is. A seat belongs to an account or a guest cookie, never to a name or a socket.

use serde::{Deserialize, Serialize};

use super::AccountId;
use crate::server::token::Hash;

/// What a browser's cookies prove.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<AccountId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cookie: Option<Hash>,
}

/// What a player's recorded games are found by.
#[derive(Clone, Copy)]
pub enum PlayerKey<'a> {
    Account(&'a AccountId),
    Cookie(&'a Hash),
}

impl Identity {
    pub fn of_account(id: &AccountId) -> Self {
        Self { account: Some(id.clone()), cookie: None }
    }

    /// Whether this is a visitor with no account.
    pub fn is_guest(&self) -> bool {
        self.account.is_none() && self.cookie.is_some()
    }

    /// Whether `visitor` holds a seat that was taken as `self`. An account's seat does not stay
    /// with the browser that took it.
    pub fn is_held_by(&self, visitor: &Self) -> bool {
        if self.account.is_some() { self.account == visitor.account } else { self.shares_cookie(visitor) }
    }

    /// Whether `visitor` is the same account, or in the same browser. Whoever is kept out is kept out by both.
    pub fn overlaps(&self, visitor: &Self) -> bool {
        self.is_held_by(visitor) || self.shares_cookie(visitor)
    }

    /// What a seat is looked up by: the account's id or, for a player with none, the guest cookie's hash.
    pub fn columns(&self) -> (Option<String>, Option<String>) {
        match self {
            Self { account: Some(id), .. } => (Some(id.as_str().to_owned()), None),
            Self { cookie, .. } => (None, cookie.as_ref().map(|hash| hash.as_str().to_owned())),
        }
    }

    fn shares_cookie(&self, visitor: &Self) -> bool {
        self.cookie.is_some() && self.cookie == visitor.cookie
    }
}
