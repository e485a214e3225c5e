//! What one server tells the others, as a word with no space in it.

use std::fmt;

use super::RoomRow;
use crate::server::clock::Timestamp;
use crate::server::input::Code;
use crate::server::token::Hash;

/// With its origin and its last notice, a payload stays under Postgres's 8,000 bytes.
const PAYLOAD_BYTES: usize = 6_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// What has this code, or who is connected to it, has changed.
    Changed(Code),
    /// A room's next version, with the same seats. Carrying it spares the other servers a read.
    NextRow(RoomRow),
    SignInEnded(Hash),
    /// Notices may have been lost, so anything may have changed.
    Anything,
}

impl Notice {
    /// A word from a newer version is safest taken to mean anything.
    pub fn parse(word: &str) -> Self {
        match word.split_once(':') {
            Some(("p", row)) => parse_row(row).map_or(Self::Anything, Self::NextRow),
            Some(("s", token)) => Self::SignInEnded(token.to_owned().into()),
            _ => Code::parse(word).map_or(Self::Anything, Self::Changed),
        }
    }
}

/// Which payload each notice goes in, given their lengths.
pub(super) fn payload_numbers(lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    lengths.scan(0, |bytes, length| {
        let number = *bytes / PAYLOAD_BYTES;
        *bytes += 1 + length;
        Some(number)
    })
}

fn parse_row(text: &str) -> Option<RoomRow> {
    let mut fields = text.splitn(6, ',');
    Some(RoomRow {
        code: Code::parse(fields.next()?)?,
        version: fields.next()?.parse().ok()?,
        changed_at: Timestamp(fields.next()?.parse().ok()?),
        closed: fields.next()?.parse().ok()?,
        clock_runs: fields.next()?.parse().ok()?,
        play: fields.next()?.to_owned(),
    })
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed(code) => write!(f, "{code}"),
            Self::NextRow(RoomRow { code, version, changed_at, closed, clock_runs, play }) => {
                write!(f, "p:{code},{version},{},{closed},{clock_runs},{play}", changed_at.0)
            }
            Self::SignInEnded(token) => write!(f, "s:{}", token.as_str()),
            Self::Anything => write!(f, "*"),
        }
    }
}
