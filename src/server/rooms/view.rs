//! A room as clients see it. Nothing secret has a field here.

use std::ops::Not;

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::Starter;
use super::state::{Cause, Room, RoundResult, Status};
use crate::server::identity::Identity;
use crate::server::input::{Code, Name};
use crate::server::store::Presence;
use crate::{Game, Mark, Size};

/// A room, and your place in it.
#[derive(Serialize, ToSchema)]
pub struct SeatedRoom {
    #[serde(flatten)]
    #[schema(inline)]
    place: Place,
    room: RoomView,
}

/// Who you are in a room.
#[derive(Serialize, ToSchema)]
pub struct Place {
    you: Seat,
    /// Given only when true: your seat belongs to the guest cookie, and not to an account.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    held_by_cookie: bool,
    /// Given only when true: you have no seat, and cannot take one, because the host has removed you.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    removed: bool,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Seat {
    Host,
    Guest,
    Spectator,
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
    line: Vec<String>,
    /// The id of the recorded game.
    game: String,
}

// Programs match on these, so a new cause must be given one of them.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Reason {
    Line,
    Full,
    Resigned,
}

impl SeatedRoom {
    pub fn new(room: &Room, presence: Presence, visitor: &Identity) -> Self {
        Self { place: Place::new(room, visitor), room: RoomView::new(room, presence) }
    }
}

impl Place {
    pub fn new(room: &Room, visitor: &Identity) -> Self {
        let mark = room.mark_of(visitor);
        let player = mark.and_then(|mark| room.seating.players[mark].as_ref());
        Self {
            you: mark.into(),
            held_by_cookie: player.is_some_and(|player| player.identity.account.is_none()),
            removed: mark.is_none() && room.seating.has_removed(visitor),
        }
    }
}

impl From<Option<Mark>> for Seat {
    fn from(mark: Option<Mark>) -> Self {
        mark.map_or(Self::Spectator, |mark| if mark == Mark::X { Self::Host } else { Self::Guest })
    }
}

impl RoomView {
    pub fn new(room: &Room, presence: Presence) -> Self {
        let player = |mark: Mark, sockets| PlayerView {
            name: room.seating.players[mark].as_ref().map(|player| player.name.clone()).unwrap_or_default(),
            mark: mark.into(),
            online: sockets > 0,
            wins: room.wins[mark],
            rematch: room.rematch[mark],
        };
        let position = room.game.position();
        Self {
            code: room.code,
            version: room.version,
            status: room.status(),
            round: room.round,
            rule: Rule::new(position.size(), room.seating.starter),
            host: player(Mark::X, presence.host),
            guest: room.seating.players.o.is_some().then(|| player(Mark::O, presence.guest)),
            draws: room.draws,
            spectators: presence.spectators,
            first: room.game.first().into(),
            moves: Moves(room.game),
            turn: (room.status() == Status::Playing).then(|| position.turn().into()),
            result: room.result.clone().map(|result| ResultView::new(&room.game, result)),
        }
    }
}

impl Rule {
    pub fn new(size: Size, starter: Starter) -> Self {
        Self { size: size.width(), win_length: size.win_length(), starter }
    }
}

impl ResultView {
    pub fn new(game: &Game, RoundResult { game_id, winner, cause }: RoundResult) -> Self {
        let reason = match cause {
            Cause::Line => Reason::Line,
            Cause::Full => Reason::Full,
            Cause::Resigned => Reason::Resigned,
        };
        let line = game.position().winning_squares().map(|square| square.to_string()).collect();
        Self { winner: winner.map(MarkView::from), reason, line, game: game_id }
    }
}

impl From<Mark> for MarkView {
    fn from(mark: Mark) -> Self {
        if mark == Mark::X { Self::X } else { Self::O }
    }
}

/// A game's moves, as a list of square names.
pub struct Moves(pub Game);

impl Serialize for Moves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.moves().iter().map(ToString::to_string))
    }
}
