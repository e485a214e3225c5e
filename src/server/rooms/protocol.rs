//! What a room is asked, and what it answers.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use utoipa::ToSchema;

use super::reaction::ReactionKind;
use super::view::{Place, RoomView, SeatedRoom};

/// What a client asks of a room. `round` and `ply` are optional guards: if they do not match, the
/// command is `stale`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    /// Plays a square. `ply` is the number of moves made so far.
    Move {
        #[schema(example = "b2")]
        square: String,
        round: Option<u64>,
        ply: Option<u64>,
    },
    /// Gives the round to the other player.
    Resign { round: Option<u64> },
    /// Draws the round once every line holds both marks.
    ClaimDraw { round: Option<u64> },
    /// Says one of four things to the other player, at most once in two seconds.
    React { reaction: ReactionKind },
    /// Asks for or agrees to another round. `"want": false` withdraws.
    Rematch { round: Option<u64>, want: Option<bool> },
    /// Withdraws or declines the offer of another board, if one stands.
    DropOffer,
    /// Frees the guest's own seat. Once both have moved, that loses the round.
    Leave { round: Option<u64> },
    /// Frees the guest's seat, and keeps that guest out of it. Once both have moved, that loses the round.
    RemoveGuest { round: Option<u64> },
    /// Closes the room for good. Once both have moved, that loses the round.
    Close,
    /// Changes nothing.
    Ping,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RoomMessage {
    Hello {
        #[serde(flatten)]
        place: Place,
        now: String,
    },
    State {
        room: RoomView,
    },
    /// The state in which this socket's seat has changed, which is its last.
    #[serde(rename = "state")]
    NewSeat(SeatedRoom),
}

impl RoomMessage {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain values serialise")
    }
}

/// Why a room will not do something. It has changed nothing. As a `&str`, it is the API's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    #[error("This room has closed. Ask for a new invitation.")]
    RoomClosed,
    #[error("Your seat in this room cannot do that.")]
    NotAllowed,
    #[error("The game has moved on. Look at the board, and try again.")]
    Stale,
    #[error("No round is being played.")]
    NotPlaying,
    #[error("That can only follow a finished round.")]
    NotFinished,
    #[error("It is not your turn.")]
    NotYourTurn,
    #[error("That is not a square of this board. A square is a column and a row, such as b2.")]
    BadSquare,
    #[error("That square is taken.")]
    SquareTaken,
    #[error("A line can still be made, so the round goes on.")]
    LinesRemain,
    #[error("Wait two seconds between reactions.")]
    TooSoon,
    #[error("Both seats are taken, but you can watch.")]
    RoomFull,
    #[error("The host has removed you from this room, but you can watch.")]
    Removed,
    #[error("Enter a name.")]
    NameNeeded,
    #[error("This seat link has been used or has run out. Get a new one from the browser that has the seat.")]
    #[strum(serialize = "bad_token")]
    BadSeatLink,
    #[error("This room has as many spectators as it can take. Try again later.")]
    TooManySpectators,
}
