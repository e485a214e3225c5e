//! A room as clients see it. Nothing secret has a field here.

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::seats::Player;
use super::state::{Room, Status};
use super::{Seat, Starter};
use crate::server::input::{Code, Name};
use crate::server::store::Presence;
use crate::{Game, Mark, Outcome, Size, Square, Squares};

/// A room, and your place in it.
#[derive(Serialize, ToSchema)]
pub struct SeatedRoom {
    pub you: Seat,
    pub room: RoomView,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Room)]
pub struct RoomView {
    #[schema(value_type = String, example = "K7MPQ4")]
    code: Code,
    /// Rises with each saved change. Presence may change without it.
    version: i64,
    status: Status,
    round: u32,
    rule: Rule,
    host: PlayerView,
    /// Null while the room waits.
    #[schema(required)]
    guest: Option<PlayerView>,
    draws: u32,
    spectators: i64,
    /// The mark that opens this round.
    first: MarkView,
    #[schema(value_type = Vec<String>, example = json!(["b2", "a1"]))]
    moves: Moves,
    /// Null unless a round is being played.
    #[schema(required)]
    turn: Option<MarkView>,
    /// Null until the round ends.
    #[schema(required)]
    result: Option<ResultView>,
}

#[derive(Serialize, ToSchema)]
pub struct Rule {
    size: u8,
    win_length: u8,
    starter: Starter,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Player)]
struct PlayerView {
    #[schema(value_type = String)]
    name: Name,
    mark: MarkView,
    online: bool,
    wins: u32,
    /// Whether this player has asked for another round.
    rematch: bool,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Mark)]
pub enum MarkView {
    X,
    O,
}

#[derive(Serialize, ToSchema)]
#[schema(as = RoundResult)]
pub struct ResultView {
    /// Null for a draw.
    #[schema(required)]
    winner: Option<MarkView>,
    reason: Reason,
    /// Every square of every completed line.
    #[schema(value_type = Vec<String>)]
    line: Line,
    /// The id of the recorded game.
    game: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Reason {
    Line,
    Full,
    Resigned,
}

impl RoomView {
    pub fn new(room: &Room, presence: Presence) -> Self {
        let player = |player: &Player, mark: Mark, sockets| PlayerView {
            name: player.name.clone(),
            mark: mark.into(),
            online: sockets > 0,
            wins: room.wins[mark as usize],
            rematch: room.rematch[mark as usize],
        };
        let position = room.game.position();
        Self {
            code: room.code,
            version: room.version,
            status: room.status(),
            round: room.round,
            rule: Rule::new(position.size(), room.seating.starter),
            host: player(&room.seating.host, Mark::X, presence.host),
            guest: room.seating.guest.as_ref().map(|guest| player(guest, Mark::O, presence.guest)),
            draws: room.draws,
            spectators: presence.spectators,
            first: room.game.first().into(),
            moves: Moves(room.game),
            turn: (room.status() == Status::Playing).then(|| position.turn().into()),
            result: room
                .ending
                .as_ref()
                .map(|ending| ResultView::new(&room.game, ending.resigned, ending.game_id.clone())),
        }
    }
}

impl Rule {
    pub fn new(size: Size, starter: Starter) -> Self {
        Self { size: size.width(), win_length: size.win_length(), starter }
    }
}

impl ResultView {
    /// The result of a game that has ended, on the board or by resignation.
    pub fn new(game: &Game, resigned: Option<Mark>, id: String) -> Self {
        let (winner, reason) = match (resigned, game.position().outcome()) {
            (Some(loser), _) => (Some(!loser), Reason::Resigned),
            (None, Some(Outcome::Won(winner))) => (Some(winner), Reason::Line),
            (None, _) => (None, Reason::Full),
        };
        Self {
            winner: winner.map(MarkView::from),
            reason,
            line: Line(game.position().winning_squares()),
            game: id,
        }
    }
}

impl From<Mark> for MarkView {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::X => Self::X,
            Mark::O => Self::O,
        }
    }
}

/// A game's moves, as a list of square names.
pub struct Moves(pub Game);

struct Line(Squares);

struct SquareName(Square);

impl Serialize for Moves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.moves().iter().copied().map(SquareName))
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.map(SquareName))
    }
}

impl Serialize for SquareName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
