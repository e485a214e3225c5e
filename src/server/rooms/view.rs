//! A room as clients see it. Nothing secret has a field here.

use std::ops::Not;

use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use super::offer::Offer;
use super::presence::Presence;
use super::reaction::ReactionKind;
use super::round::RoundResult;
use super::state::{Departure, Room, Status};
use super::{Allowance, Starter};
use crate::server::domain::Identity;
use crate::server::input::{Code, Name};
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
#[derive(Clone, Debug, Serialize, ToSchema)]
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
    /// Given only when true: a seat link has moved this browser's seat to another.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    seat_moved: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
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
    #[schema(format = DateTime)]
    changed_at: String,
    /// When the room closes, if nothing more happens in it.
    #[schema(format = DateTime)]
    closes_at: String,
    /// When the player to move runs out of time, or null while no clock runs. It can be up to two minutes past,
    /// while neither player can be reached.
    #[schema(required, format = DateTime)]
    deadline: Option<String>,
    /// Given only when true: the deadline was put off, because the site was down or out of both players' reach.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    deadline_extended: bool,
    /// Whether every line holds both marks, so that either player may send `claim_draw`.
    can_claim_draw: bool,
    /// How many rounds in a row have been drawn.
    draws_running: u32,
    /// The room that the host has offered in place of this one, or null.
    #[schema(required)]
    next: Option<Offer>,
    /// Given only while the free seat is kept for the guest of the room with this code.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = String, required = false)]
    follows: Option<Code>,
    /// Given only while the seat is free: the id of the game that its last player lost by leaving.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    forfeit: Option<String>,
    /// The same id, given through the next guest's first round.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    earlier_forfeit: Option<String>,
    /// Given only while the seat is free: the id of the game that the host lost by removing its last player.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    host_forfeit: Option<String>,
    /// Given only when true: the seat is free because the host removed its last player.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    guest_removed: bool,
    /// Given only for a tournament's game: the tournament's code.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = String, required = false)]
    tournament: Option<Code>,
}

/// An offer stores this, so its JSON is part of the `seating` column too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(description = "What a room is played by. It never changes.")]
pub struct Rule {
    size: u8,
    win_length: u8,
    starter: Starter,
    /// The time for each move, or null for no clock.
    #[schema(required, value_type = Option<u16>)]
    move_seconds: Option<Allowance>,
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
    /// What this player last said, or null.
    #[schema(required)]
    reaction: Option<ReactionView>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Reaction)]
struct ReactionView {
    kind: ReactionKind,
    #[schema(format = DateTime)]
    at: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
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
    /// Why: `line`, `full`, `resigned`, `timeout`, `left` or `no_lines`. Later versions may add others.
    cause: &'static str,
    /// Every square of every completed line.
    line: Vec<String>,
    /// The id of the recorded game.
    game: String,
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
            seat_moved: mark.is_none() && room.seating.has_moved_from(visitor),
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
        let player = |mark: Mark| PlayerView {
            name: room.seating.players[mark].as_ref().map(|player| player.name.clone()).unwrap_or_default(),
            mark: mark.into(),
            online: presence.players[mark] > 0,
            wins: room.wins[mark],
            rematch: room.rematch[mark],
            reaction: room.reactions[mark]
                .map(|said| ReactionView { kind: said.kind, at: said.at.rfc3339_millis() }),
        };
        let position = room.game.position();
        Self {
            code: room.code,
            version: room.version,
            status: room.status(),
            round: room.round,
            rule: room.rule(),
            host: player(Mark::X),
            guest: room.seating.players.o.is_some().then(|| player(Mark::O)),
            draws: room.draws,
            spectators: presence.spectators,
            first: room.game.first().into(),
            moves: Moves(room.game),
            turn: (room.status() == Status::Playing).then(|| position.turn().into()),
            result: room.result.clone().map(|result| ResultView::new(&room.game, result)),
            changed_at: room.changed_at.rfc3339(),
            closes_at: if room.closed { room.changed_at } else { room.idle_at() }.rfc3339(),
            deadline: room.deadline.map(|deadline| deadline.at.rfc3339_millis()),
            deadline_extended: room.deadline.is_some_and(|deadline| deadline.extended),
            can_claim_draw: room.can_claim_draw(),
            draws_running: room.draws_running,
            next: room.next(),
            follows: room.seating.follows,
            forfeit: room.forfeit().cloned(),
            earlier_forfeit: room.earlier_forfeit.clone(),
            host_forfeit: match &room.departure {
                Some(Departure::RemovedInPlay(game_id)) => Some(game_id.clone()),
                _ => None,
            },
            guest_removed: matches!(room.departure, Some(Departure::Removed | Departure::RemovedInPlay(_))),
            tournament: room.tournament(),
        }
    }
}

impl Room {
    pub(super) fn rule(&self) -> Rule {
        Rule::new(self.game.position().size(), self.seating.starter, self.seating.allowance)
    }
}

impl Rule {
    pub fn new(size: Size, starter: Starter, move_seconds: Option<Allowance>) -> Self {
        Self { size: size.width(), win_length: size.win_length(), starter, move_seconds }
    }
}

impl ResultView {
    pub fn new(game: &Game, RoundResult { game_id, winner, cause }: RoundResult) -> Self {
        let line = game.position().winning_squares().map(|square| square.to_string()).collect();
        Self { winner: winner.map(MarkView::from), cause: cause.into(), line, game: game_id }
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
