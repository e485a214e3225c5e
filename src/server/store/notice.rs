//! What one server tells the others, as a word with no space in it. Any role on the database can send one,
//! so a notice says only what to read again.

use std::fmt;

use crate::server::input::Code;
use crate::server::token::Hash;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// What has this code, or who is connected to it, has changed.
    Changed(Code),
    SessionEnded(Hash),
    /// Notices may have been lost, so anything may have changed.
    Anything,
}

impl Notice {
    /// A word from a newer version is safest taken to mean anything.
    pub fn parse(word: &str) -> Self {
        match word.split_once(':') {
            Some(("s", token)) => Self::SessionEnded(token.to_owned().into()),
            _ => Code::parse(word).map_or(Self::Anything, Self::Changed),
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed(code) => write!(f, "{code}"),
            Self::SessionEnded(token) => write!(f, "s:{}", token.as_str()),
            Self::Anything => write!(f, "*"),
        }
    }
}
