//! A tournament's game: a room of one round, with no owner, whose seats the tournament fills.

use serde::{Deserialize, Serialize};

use super::by_mark::ByMark;
use super::round::{Cause, RoundResult};
use super::seats::{Player, Seating};
use super::state::{Room, Status};
use super::{Allowance, Starter};
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::input::{Code, Name};
use crate::server::store::{GameRow, PairingColumns, RoomRow, SeatsRow};
use crate::server::token::new_id;
use crate::{Game, Mark, Size};

/// The tournament that a room belongs to, and its ids for the two players. It is part of the `seating` column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    pub tournament: Code,
    #[serde(flatten)]
    pub players: ByMark<String>,
}

/// Who holds a seat. The default is nobody, and stands for a player who has been removed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entrant {
    pub identity: Identity,
    pub name: Name,
}

/// What a tournament takes from a recorded game.
#[derive(Clone, Copy, Debug)]
pub struct GameResult {
    pub winner: Option<Mark>,
    /// Who ran out of time without having moved.
    pub absent: Option<Mark>,
    pub finished_at: Timestamp,
}

impl Pairing {
    /// The rows of its room, in which X's clock is running.
    pub fn open_room(
        self,
        code: Code,
        (size, allowance): (Size, Allowance),
        entrants: ByMark<Entrant>,
        now: Timestamp,
    ) -> (RoomRow, SeatsRow) {
        let players = entrants.map(|entrant| Some(Player::new(entrant.identity, entrant.name)));
        let mut seating = Seating::new(None, Starter::Host, Some(allowance), players);
        seating.pairing = Some(Box::new(self));
        let mut room = Room::new(code, size, seating, now);
        room.start_turn(now);
        (room.room_row(), room.seats_row())
    }

    pub(super) fn columns(&self) -> PairingColumns {
        PairingColumns {
            tournament: Some(self.tournament.to_string()),
            host_player: Some(self.players.x.clone()),
            guest_player: Some(self.players.o.clone()),
        }
    }
}

impl GameResult {
    pub fn new(row: &GameRow) -> Self {
        let moves = row.notation.parse::<Game>().map(|game| game.moves().len());
        let absent = moves.ok().and_then(|moves| [Mark::X, Mark::O].get(moves).copied());
        Self {
            winner: row.winner.as_ref().and_then(|mark| Mark::from_letter(mark.parse().ok()?)),
            absent: absent.filter(|_| row.cause.parse() == Ok(Cause::Timeout)),
            finished_at: row.finished_at,
        }
    }
}

impl Room {
    pub fn tournament(&self) -> Option<Code> {
        self.seating.pairing.as_ref().map(|pairing| pairing.tournament)
    }

    /// Gives each seat to the entrant, if any, that `changed` has for its player's id.
    pub fn reseat(&mut self, changed: impl Fn(&str) -> Option<Entrant>) {
        for mark in [Mark::X, Mark::O] {
            if let Some(entrant) =
                self.seating.pairing.as_ref().and_then(|pairing| changed(&pairing.players[mark]))
            {
                self.seat(mark, entrant);
            }
        }
    }

    /// A seat that goes to nobody loses a game in play.
    pub(super) fn seat(&mut self, mark: Mark, entrant: Entrant) {
        if entrant == Entrant::default() && self.status() == Status::Playing {
            self.finish(RoundResult { game_id: new_id(), winner: Some(!mark), cause: Cause::Left });
        }
        self.seating_mut().players[mark] = Some(Player::new(entrant.identity, entrant.name));
    }
}
