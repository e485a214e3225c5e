//! A room as the database holds it. Every later version must go on reading this format.

use std::error::Error;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::by_mark::ByMark;
use super::closing::Closure;
use super::move_clock::Deadline;
use super::pairing::Pairing;
use super::reaction::Reaction;
use super::round::{Cause, RoundResult, ending_of};
use super::seats::Seating;
use super::state::{Departure, Room};
use crate::server::clock::Timestamp;
use crate::server::store::{
    FoundRoom, GameRow, PairingColumns, RoomRow, Save, SeatsRow, StoreError, StoreResult,
};
use crate::{Game, Mark};

/// The JSON in a room's `play` column. What a move changes comes first, next to the version,
/// because Postgres logs only the bytes from a row's first change to its last.
#[derive(Serialize, Deserialize)]
struct Play {
    game: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    deadline: Option<Deadline>,
    round: u32,
    wins: (u32, u32),
    draws: u32,
    rematch: (bool, bool),
    #[serde(skip_serializing_if = "Option::is_none")]
    game_id: Option<String>,
    /// The winner and the cause. It may be missing where the board shows them.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<(Option<char>, Cause)>,
    #[serde(default, skip_serializing_if = "is_default")]
    draws_running: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    reactions: ByMark<Option<Reaction>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    departure: Option<Departure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    earlier_forfeit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    closure: Option<Closure>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Room {
    pub(super) fn restore(found: &FoundRoom) -> StoreResult<Self> {
        // Nobody can enter this room, so its code is no longer a secret.
        let corrupt = |error: &dyn Error| StoreError::Corrupt(format!("the room {}: {error}", found.code));
        let stored = found.stored.0.as_ref().map_err(|error| corrupt(error))?;
        Self::parse(&stored.row, &stored.seating).map_err(|error| corrupt(&*error))
    }

    pub(super) fn parse(row: &RoomRow, seating: &str) -> Result<Self, Box<dyn Error>> {
        let play: Play = serde_json::from_str(&row.play)?;
        let game: Game = play.game.parse()?;
        let ending = play.result.map(|(winner, cause)| (winner.and_then(Mark::from_letter), cause));
        let ending = ending.or_else(|| ending_of(&game));
        let result = |(game_id, (winner, cause))| RoundResult { game_id, winner, cause };
        Ok(Self {
            code: row.code,
            version: row.version,
            closed: row.closed,
            changed_at: row.changed_at,
            seating: Arc::new(serde_json::from_str(seating)?),
            round: play.round,
            game,
            result: play.game_id.zip(ending).map(result),
            wins: ByMark { x: play.wins.0, o: play.wins.1 },
            draws: play.draws,
            rematch: ByMark { x: play.rematch.0, o: play.rematch.1 },
            draws_running: play.draws_running,
            // A room can have been closed without its `play` being rewritten.
            deadline: play.deadline.filter(|_| !row.closed),
            reactions: play.reactions,
            departure: play.departure,
            earlier_forfeit: play.earlier_forfeit,
            closure: play.closure,
        })
    }

    pub(super) fn room_row(&self) -> RoomRow {
        let play = Play {
            game: self.game.to_string(),
            round: self.round,
            wins: (self.wins.x, self.wins.o),
            draws: self.draws,
            rematch: (self.rematch.x, self.rematch.o),
            game_id: self.result.as_ref().map(|result| result.game_id.clone()),
            result: self.result.as_ref().map(|result| (result.winner.map(Mark::letter), result.cause)),
            deadline: self.deadline,
            draws_running: self.draws_running,
            reactions: self.reactions,
            departure: self.departure.clone(),
            earlier_forfeit: self.earlier_forfeit.clone(),
            closure: self.closure,
        };
        let play = serde_json::to_string(&play).expect("plain values serialise");
        let Self { code, closed, version, changed_at, .. } = *self;
        RoomRow { code, closed, version, changed_at, play, clock_runs: self.deadline.is_some() }
    }

    pub(super) fn seats_row(&self) -> SeatsRow {
        let [(host_id, host_cookie), (guest_id, guest_cookie)] = self.seating.holders();
        let owner_id = self.seating.owner.as_ref().map(|id| id.as_str().to_owned());
        let seating = serde_json::to_string(&self.seating).expect("plain values serialise");
        SeatsRow {
            code: self.code,
            owner_id,
            host_id,
            host_cookie,
            guest_id,
            guest_cookie,
            seating,
            pairing: self.seating.pairing_columns(),
        }
    }

    fn game_row(&self, result: &RoundResult, finished_at: Timestamp) -> GameRow {
        let [(host_id, host_cookie), (guest_id, guest_cookie)] = self.seating.holders();
        let name = |mark| self.seating.players[mark].as_ref().and_then(|player| player.name.column());
        GameRow {
            id: result.game_id.clone(),
            room: Some(self.code.to_string()),
            host_id,
            host_cookie,
            host_name: name(Mark::X),
            guest_id,
            guest_cookie,
            guest_name: name(Mark::O),
            starter: self.seating.starter.as_ref().to_owned(),
            notation: self.game.to_string(),
            winner: result.winner.map(|mark| mark.letter().to_string()),
            cause: <&str>::from(result.cause).to_owned(),
            finished_at,
            move_seconds: self.seating.allowance.map_or(0, |allowance| allowance.seconds().into()),
            pairing: self.seating.pairing_columns(),
        }
    }

    /// The result of the round that ended when the free seat was freed, if it has one.
    pub(super) fn broken_off_round(&self) -> Option<RoundResult> {
        let gone = self.seating.free_seat()?;
        let (game_id, winner) = match self.departure.clone()? {
            Departure::Forfeit(game_id) => (game_id, !gone),
            Departure::RemovedInPlay(game_id) => (game_id, gone),
            Departure::Removed | Departure::MovedOn => return None,
        };
        Some(RoundResult { game_id, winner: Some(winner), cause: Cause::Left })
    }

    /// What must be written to go from `previous` to this room.
    pub(super) fn save_after(&self, previous: &Self) -> Save {
        let just_ended = self.result.as_ref().filter(|_| previous.result.is_none());
        let finished = just_ended.map(|result| self.game_row(result, self.changed_at));
        // The board and one player are gone from this version, so that round is read from the one before.
        let broken_off = self.broken_off_round().filter(|_| previous.departure.is_none());
        let broken_off = broken_off.map(|result| previous.game_row(&result, self.changed_at));
        Save {
            room: self.room_row(),
            seats: (self.seating != previous.seating).then(|| Box::new(self.seats_row())),
            game: finished.or(broken_off).map(Box::new),
        }
    }
}

impl Seating {
    /// The columns of X's holder, and then of O's.
    fn holders(&self) -> [(Option<String>, Option<String>); 2] {
        [&self.players.x, &self.players.o]
            .map(|player| player.as_ref().map(|player| player.identity.columns()).unwrap_or_default())
    }

    fn pairing_columns(&self) -> PairingColumns {
        self.pairing.as_deref().map(Pairing::columns).unwrap_or_default()
    }
}
