//! Tournaments: their rules ([`state`], [`pairing`]), and how they are stored and shown.
//!
//! Each game is a [room](super::rooms), which knows nothing of its tournament's state.

mod attendance;
mod clock_step;
mod copies;
mod countdown;
pub mod moderation;
mod names;
mod pairing;
mod player;
mod protocol;
mod results;
mod roster;
mod seat_links;
mod series;
mod series_players;
mod service;
mod settings;
mod spreadsheet;
mod standings;
mod state;
mod storage;
mod stored;
mod view;

pub use attendance::Attendee;
pub use names::NameChoices;
pub use protocol::{Command, Refusal, TournamentMessage};
pub use series::{KeptSeries, SeriesView};
pub use service::{CodeKind, CreateError, Created, Tournaments};
pub use settings::{Minutes, Names, Settings, move_allowance};
pub use spreadsheet::to_csv;
pub use state::{Action, PUBLIC_AFTER_FINISH, Tournament};
pub use view::{Rows, YourTournament};

#[cfg(test)]
mod simulation;
