//! Every message that crosses a room's socket.

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};
use utoipa::ToSchema;

use super::{RoomView, Seat};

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
    /// Asks for or agrees to another round. `"want": false` withdraws.
    Rematch { round: Option<u64>, want: Option<bool> },
    /// Frees the guest's own seat.
    Leave { round: Option<u64> },
    /// Frees the guest's seat, and keeps that guest out of it.
    RemoveGuest { round: Option<u64> },
    /// Closes the room for good.
    Close,
    /// Changes nothing.
    Ping,
}

/// A command, or the reason that there is none, and the `id` to answer with.
#[derive(Debug)]
pub struct Envelope {
    pub id: Option<Number>,
    pub command: Result<Command, String>,
}

impl Envelope {
    pub fn parse(bytes: &[u8]) -> Self {
        #[derive(Deserialize)]
        #[serde(expecting = "a JSON object with a \"type\"")]
        struct Message {
            id: Option<Number>,
            #[serde(flatten)]
            command: Command,
        }

        let is_whole = |id: &Number| !id.is_f64();
        let refuse =
            |id, reason: &str| Self { id, command: Err(format!("That is not a command: {reason}.")) };
        match serde_json::from_slice::<Message>(bytes) {
            Ok(Message { id, command }) if id.as_ref().is_none_or(is_whole) => {
                Self { id, command: Ok(command) }
            }
            Ok(_) => refuse(None, "its id must be a whole number"),
            Err(error) => {
                let json = serde_json::from_slice::<Value>(bytes).unwrap_or_default();
                refuse(json["id"].as_number().cloned().filter(is_whole), &error.to_string())
            }
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage<'a> {
    Hello {
        you: Seat,
    },
    State {
        room: RoomView,
    },
    Ok {
        id: &'a Number,
        version: i64,
    },
    Error {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a Number>,
        code: &'a str,
        message: &'a str,
    },
    Pong,
}

impl ServerMessage<'_> {
    pub fn to_json(&self) -> String {
        let mut json = Vec::with_capacity(if matches!(self, Self::State { .. }) { 512 } else { 64 });
        serde_json::to_writer(&mut json, self).expect("plain values serialise");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

/// Why a room will not do something. It has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("This room has closed. Ask for a new invitation.")]
    RoomClosed,
    #[error("Your seat in this room cannot do that.")]
    NotAllowed,
    #[error("The game has moved on. Look at the board, and try again.")]
    Stale,
    #[error("No round is being played.")]
    NotPlaying,
    #[error("A rematch can only follow a finished round.")]
    NotFinished,
    #[error("It is not your turn.")]
    NotYourTurn,
    #[error("That is not a square of this board. A square is a column and a row, such as b2.")]
    BadSquare,
    #[error("That square is taken.")]
    SquareTaken,
    #[error("Both seats are taken, but you can watch.")]
    RoomFull,
    #[error("The host has removed you from this room, but you can watch.")]
    Removed,
    #[error("Enter a name.")]
    NameNeeded,
    #[error("This seat link has been used or has run out. Get a new one from the browser that has the seat.")]
    BadSeatLink,
    #[error("This room has as many spectators as it can take. Try again later.")]
    TooManySpectators,
}

impl Refusal {
    pub fn code(self) -> &'static str {
        match self {
            Self::RoomClosed => "room_closed",
            Self::NotAllowed => "not_allowed",
            Self::Stale => "stale",
            Self::NotPlaying => "not_playing",
            Self::NotFinished => "not_finished",
            Self::NotYourTurn => "not_your_turn",
            Self::BadSquare => "bad_square",
            Self::SquareTaken => "square_taken",
            Self::RoomFull => "room_full",
            Self::Removed => "removed",
            Self::NameNeeded => "invalid",
            Self::BadSeatLink => "bad_token",
            Self::TooManySpectators => "too_many_spectators",
        }
    }
}
