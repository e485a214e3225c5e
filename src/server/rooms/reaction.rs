//! What one player can say to the other. There is no free text, so nothing needs moderating.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::EnumString;
use utoipa::ToSchema;

use super::Refusal;
use crate::server::clock::Timestamp;

const INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case", try_from = "Value")]
#[strum(serialize_all = "snake_case")]
pub enum ReactionKind {
    Hi,
    Nice,
    Oops,
    GoodGame,
}

/// Serde's own error would not name the field.
impl TryFrom<Value> for ReactionKind {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        value
            .as_str()
            .and_then(|kind| kind.parse().ok())
            .ok_or("its reaction must be hi, nice, oops or good_game")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reaction {
    pub kind: ReactionKind,
    pub at: Timestamp,
}

impl Reaction {
    /// A seat's next reaction. A clock that has been set back silences nobody.
    pub fn after(last: Option<Self>, kind: ReactionKind, now: Timestamp) -> Result<Self, Refusal> {
        let is_too_soon = last.is_some_and(|last| (last.at..last.at + INTERVAL).contains(&now));
        if is_too_soon { Err(Refusal::TooSoon) } else { Ok(Self { kind, at: now }) }
    }
}
