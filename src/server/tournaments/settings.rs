//! What the organiser chooses.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use strum::EnumString;
use utoipa::ToSchema;

use crate::Size;
use crate::server::input::Name;
use crate::server::language::Language;
use crate::server::rooms::Allowance;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub title: Name,
    pub size: Size,
    pub minutes: Minutes,
    pub allowance: Allowance,
    pub names: Names,
    /// The tag of the organiser's language, which generated names are in: everyone must see the same ones.
    pub language: &'static str,
}

impl Settings {
    /// 5×5 for ten minutes, with 15 seconds a move.
    pub fn usual(language: &'static Language) -> Self {
        Self {
            title: Self::default_title(language),
            size: Size::new(5).expect("it is a board's size"),
            minutes: Minutes(10),
            allowance: Allowance::new(15).expect("it is within the limits"),
            names: Names::Own,
            language: language.tag(),
        }
    }

    /// What stands for a title that was not given.
    pub fn default_title(language: &Language) -> Name {
        language.catalogue().text("names.tournament", &[]).into()
    }

    pub fn is_untitled(&self) -> bool {
        self.title == Self::default_title(Language::negotiate(self.language))
    }
}

/// Whether players choose their names, or the site hands them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Names {
    Own,
    Generated,
}

/// How long new games go on being paired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Minutes(u8);

impl Minutes {
    pub fn new(minutes: i64) -> Option<Self> {
        (1..=120).contains(&minutes).then_some(Self(minutes as u8))
    }

    pub fn duration(self) -> Duration {
        Duration::from_mins(self.0.into())
    }
}

/// The time for each move. It is shorter than a room's can be, since the end waits for the last game.
pub fn move_allowance(seconds: i64) -> Option<Allowance> {
    Allowance::new(seconds).filter(|allowance| allowance.seconds() <= 120)
}
