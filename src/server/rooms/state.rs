//! A room's rules, with no I/O: [`Room::apply`] gives the next room or a refusal.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::seats::Seating;
use super::{Command, Identity, Refusal, Seat};
use crate::server::clock::Timestamp;
use crate::server::input::{Code, Name};
use crate::server::token::Hash;
use crate::{Game, IllegalMove, Mark, Outcome, Size, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Waiting,
    Playing,
    Finished,
    Closed,
}

#[derive(Clone, Debug)]
pub enum Action {
    Command(Command),
    /// Takes the free seat. Someone who has a seat needs no name.
    Join(Option<Name>),
    /// Lets whoever has this token take over the guest's seat.
    OfferSeat(Hash),
    ClaimSeat(Hash),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Room {
    pub(super) code: Code,
    pub(super) version: i64,
    pub(super) closed: bool,
    pub(super) changed_at: Timestamp,
    /// Shared between versions, so that a move neither copies nor saves it.
    pub(super) seating: Arc<Seating>,
    pub(super) round: u32,
    pub(super) game: Game,
    pub(super) ending: Option<Ending>,
    /// The host's, then the guest's.
    pub(super) wins: [u32; 2],
    pub(super) draws: u32,
    /// Whether the host, and whether the guest, has asked for another round.
    pub(super) rematch: [bool; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The id under which the round is recorded.
    pub game_id: String,
    pub resigned: Option<Mark>,
}

impl Room {
    pub fn new(code: Code, size: Size, seating: Seating, now: Timestamp) -> Self {
        Self {
            code,
            version: 1,
            closed: false,
            changed_at: now,
            round: 1,
            game: Game::new(size, seating.starter.opener(1)),
            seating: Arc::new(seating),
            ending: None,
            wins: [0; 2],
            draws: 0,
            rematch: [false; 2],
        }
    }

    pub fn status(&self) -> Status {
        match (self.closed, &self.seating.guest, &self.ending) {
            (true, ..) => Status::Closed,
            (_, None, _) => Status::Waiting,
            (_, _, None) => Status::Playing,
            _ => Status::Finished,
        }
    }

    /// The room after `visitor` does `action`, or `None` if that is allowed and changes nothing.
    ///
    /// `new_id` is called if the action finishes a round.
    pub fn apply(
        &self,
        visitor: &Identity,
        action: &Action,
        now: Timestamp,
        new_id: fn() -> String,
    ) -> Result<Option<Self>, Refusal> {
        if self.closed {
            return Err(Refusal::RoomClosed);
        }
        let seat = self.seating.seat_of(visitor);
        let mut next = self.clone();
        match action {
            Action::Command(command) => next.obey(seat, command, new_id)?,
            Action::Join(_) | Action::ClaimSeat(_) if seat != Seat::Spectator => {}
            Action::Join(name) => next.reseat().join(visitor, name.as_ref())?,
            Action::OfferSeat(token) => next.reseat().offer_seat(seat, token, now)?,
            Action::ClaimSeat(token) => next.reseat().claim_seat(visitor, token, now)?,
        }
        Ok(self.followed_by(next, now))
    }

    /// `next` as the following version, if it differs.
    pub(super) fn followed_by(&self, next: Self, now: Timestamp) -> Option<Self> {
        (next != *self).then(|| Self { version: self.version + 1, changed_at: now, ..next })
    }

    /// Checks run in the order that the protocol promises: seat, guards, status, turn, square.
    fn obey(&mut self, seat: Seat, command: &Command, new_id: fn() -> String) -> Result<(), Refusal> {
        match (command, seat, seat.mark()) {
            (Command::Ping, ..) => {}
            (Command::Move { square, round, ply }, _, Some(mark)) => {
                self.check_round(*round)?;
                self.play(mark, square.parse().ok(), *ply, new_id)?;
            }
            (Command::Resign { round }, _, Some(mark)) => {
                self.check_round(*round)?;
                self.check_status(Status::Playing, Refusal::NotPlaying)?;
                self.finish(Outcome::Won(!mark), Ending { game_id: new_id(), resigned: Some(mark) });
            }
            (Command::Rematch { round, want }, _, Some(mark)) => {
                self.check_round(*round)?;
                self.check_status(Status::Finished, Refusal::NotFinished)?;
                self.rematch[mark as usize] = want.unwrap_or(true);
                if self.rematch == [true; 2] {
                    self.start_round();
                }
            }
            (Command::Leave { round }, Seat::Guest, _) => {
                self.check_round(*round)?;
                self.free_seat();
            }
            (Command::RemoveGuest { round }, Seat::Host, _) => {
                self.check_round(*round)?;
                self.reseat().bar_guest()?;
                self.free_seat();
            }
            (Command::Close, Seat::Host, _) => self.closed = true,
            _ => return Err(Refusal::NotAllowed),
        }
        Ok(())
    }

    fn play(
        &mut self,
        mark: Mark,
        square: Option<Square>,
        ply: Option<u64>,
        new_id: fn() -> String,
    ) -> Result<(), Refusal> {
        if let Some(ply) = ply.map(|ply| usize::try_from(ply).unwrap_or(usize::MAX))
            && ply != self.game.moves().len()
        {
            let played = self.game.moves().get(ply).copied();
            let is_repeat = played.is_some() && played == square && self.game.mover(ply) == mark;
            return if is_repeat { Ok(()) } else { Err(Refusal::Stale) };
        }
        self.check_status(Status::Playing, Refusal::NotPlaying)?;
        if self.game.position().turn() != mark {
            return Err(Refusal::NotYourTurn);
        }
        self.game = self.game.play(square.ok_or(Refusal::BadSquare)?).map_err(|illegal| match illegal {
            IllegalMove::GameOver => Refusal::NotPlaying,
            IllegalMove::OffBoard => Refusal::BadSquare,
            IllegalMove::Taken => Refusal::SquareTaken,
        })?;
        if let Some(outcome) = self.game.position().outcome() {
            self.finish(outcome, Ending { game_id: new_id(), resigned: None });
        }
        Ok(())
    }

    fn check_round(&self, guard: Option<u64>) -> Result<(), Refusal> {
        if guard.is_none_or(|round| round == u64::from(self.round)) { Ok(()) } else { Err(Refusal::Stale) }
    }

    fn check_status(&self, needed: Status, otherwise: Refusal) -> Result<(), Refusal> {
        if self.status() == needed { Ok(()) } else { Err(otherwise) }
    }

    pub(super) fn reseat(&mut self) -> &mut Seating {
        Arc::make_mut(&mut self.seating)
    }

    fn finish(&mut self, outcome: Outcome, ending: Ending) {
        match outcome {
            Outcome::Won(winner) => self.wins[winner as usize] += 1,
            Outcome::Draw => self.draws += 1,
        }
        self.ending = Some(ending);
    }

    fn start_round(&mut self) {
        self.round += 1;
        self.game = Game::new(self.game.position().size(), self.seating.starter.opener(self.round));
        (self.ending, self.rematch) = (None, [false; 2]);
    }

    pub(super) fn free_seat(&mut self) {
        self.reseat().free_seat();
        (self.wins, self.draws) = ([0; 2], 0);
        self.start_round();
    }
}
