//! One player of a tournament. Their JSON is the `player` column, which every later version must go on reading.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::server::clock::Timestamp;
use crate::server::domain::{Identity, SeatLinks};
use crate::server::input::{Code, Name};
use crate::server::rooms::Entrant;
use crate::server::token::Hash;

/// A player's place in the order of joining, from 0. It passes to someone else only if no game refers to it.
pub type Number = usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub id: String,
    #[serde(rename = "is")]
    pub identity: Identity,
    /// Empty once they have been removed, or have deleted their account.
    pub name: Name,
    /// The name that they asked for was rude, and they have an animal's.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub name_withheld: bool,
    /// The organiser has chosen the name, so the player cannot change it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub renamed: bool,
    /// They stay, with no name, to be kept out and because their opponents' games refer to them.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub removed: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub paused: bool,
    /// From when they may be paired, and so since when they have waited.
    pub free_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<GameInPlay>,
    /// Oldest first.
    pub played: Vec<Played>,
    #[serde(default, skip_serializing_if = "SeatLinks::is_empty")]
    pub links: SeatLinks,
    /// The link that last moved this place, which its new holder may send again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used_link: Option<Hash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameInPlay {
    pub room: Code,
    pub opponent: Number,
    /// Whether this player is X.
    pub opens: bool,
}

/// A recorded game: the opponent, whether this player opened, and how they did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Played(pub Number, pub bool, pub Score);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Score {
    Win,
    Draw,
    Loss,
}

impl Player {
    pub fn count(&self, score: Score) -> u32 {
        self.played.iter().filter(|&&Played(_, _, scored)| scored == score).count() as u32
    }

    pub fn points(&self) -> u32 {
        3 * self.count(Score::Win) + self.count(Score::Draw)
    }

    /// Whether they are playing, or have a recorded game.
    pub fn has_rooms(&self) -> bool {
        self.game.is_some() || !self.played.is_empty()
    }

    /// One for each game, oldest first.
    pub fn opponents(&self) -> impl DoubleEndedIterator<Item = Number> {
        self.played.iter().map(|&Played(opponent, ..)| opponent)
    }

    /// How many more of their games they have opened than not.
    pub fn opening_surplus(&self) -> i32 {
        self.played.iter().map(|&Played(_, opened, _)| if opened { 1 } else { -1 }).sum()
    }

    /// `None` before their first game.
    pub fn opened_last(&self) -> Option<bool> {
        self.played.last().map(|&Played(_, opened, _)| opened)
    }

    /// Whether the organiser has removed them. One who has left, or has deleted their account, is nobody any more.
    pub fn can_return(&self) -> bool {
        self.removed && self.identity != Identity::default()
    }

    /// An account signs in instead of using a seat link, and the place of one that was deleted has no name.
    pub fn is_guest(&self) -> bool {
        self.identity.account.is_none() && self.name != Name::default()
    }

    /// Who they are in their rooms.
    pub fn entrant(&self) -> Entrant {
        if self.removed {
            return Entrant::default();
        }
        Entrant { identity: self.identity.clone(), name: self.name.clone() }
    }
}
