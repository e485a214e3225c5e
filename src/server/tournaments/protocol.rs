//! What a tournament is asked, and what it answers.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use utoipa::ToSchema;

use super::view::YourTournament;
use crate::server::input::InputError;

/// What a client asks of a tournament. Each is safe to send twice. All but `pause`, `leave` and `ping` are the organiser's.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = TournamentCommand)]
pub enum Command {
    /// Starts the countdown and the pairing. It takes two players.
    Start,
    /// Stops the pairing. The games in play go on, and count.
    End,
    /// Stops the pairing and the countdown, or starts them again. The games in play go on.
    PauseAll { paused: bool },
    /// Sets the whole length, counted from the start and without pauses.
    SetMinutes {
        #[schema(minimum = 1, maximum = 120)]
        minutes: i64,
    },
    /// Keeps out anyone who has not joined yet, or lets them in again.
    Lock { locked: bool },
    /// Changes a player's name here, in their rooms and in their games. Any that no other player has is accepted.
    Rename { player: String, name: String },
    /// Takes a player out, and erases their name. They lose any game in play.
    Remove { player: String },
    /// Removes all of these players, or none.
    RemoveMany { players: Vec<String> },
    /// Lets a removed player back in under this name, with their points.
    Restore { player: String, name: String },
    /// Gives up your place, before the start.
    Leave,
    /// Keeps you from being paired, or says that you are back. A game in play goes on.
    Pause { paused: bool },
    /// Changes nothing.
    Ping,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TournamentMessage {
    State(YourTournament),
}

/// Why a tournament will not do something. It has changed nothing. As a `&str`, it is the API's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    #[error("Your place in this tournament cannot do that.")]
    NotAllowed,
    #[error("The organiser has removed you from this tournament.")]
    Removed,
    #[error("That name looks too much like someone else's here. Add an initial, or choose another.")]
    NameTaken,
    #[error("This tournament has as many players as it can take.")]
    TournamentFull,
    #[error("The organiser has locked this tournament. Ask them to let you in.")]
    TournamentLocked,
    #[error("This tournament has not started yet.")]
    NotStarted,
    #[error("This tournament has started. Take a break instead.")]
    AlreadyStarted,
    #[error("This tournament is over.")]
    TournamentOver,
    #[error("This tournament has ended. Only its organiser and its players can still see it.")]
    TournamentEnded,
    #[error("A tournament needs at least two players.")]
    TooFewPlayers,
    #[error("No player in this tournament has that id.")]
    PlayerNotFound,
    #[error("This seat link has been used or has run out. Ask the organiser for a new one.")]
    #[strum(serialize = "bad_token")]
    BadSeatLink,
    #[error("This tournament has as many spectators as it can take. Try again later.")]
    TooManySpectators,
    #[error(transparent)]
    BadName(InputError),
    #[error("Give minutes as a whole number from 1 to 120.")]
    BadMinutes,
}

impl Refusal {
    pub const NAME_NEEDED: Self = Self::BadName(InputError::NameMissing);
}
