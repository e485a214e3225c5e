//! A room's rules, with no I/O: [`Room::step`] gives the next room or a refusal.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{AsRefStr, EnumString};
use utoipa::ToSchema;

use super::by_mark::ByMark;
use super::expiry::ROOM_LIFETIME;
use super::seats::{Seating, Starter};
use super::{Command, Refusal};
use crate::server::clock::Timestamp;
use crate::server::identity::Identity;
use crate::server::input::{Code, Name};
use crate::server::live::Event;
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
    /// Takes a free seat. Someone who has a seat needs no name.
    Join(Option<Name>),
    /// Lets whoever has this token take over one's seat.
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
    pub(super) result: Option<RoundResult>,
    pub(super) wins: ByMark<u32>,
    pub(super) draws: u32,
    /// Who has asked for another round.
    pub(super) rematch: ByMark<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoundResult {
    /// The id under which the round is recorded.
    pub game_id: String,
    pub winner: Option<Mark>,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, AsRefStr, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Line,
    Full,
    Resigned,
}

/// The winner and the cause, if a round has ended.
type Ending = Option<(Option<Mark>, Cause)>;
type Step = Result<Option<Room>, Refusal>;

/// What the board alone shows.
pub fn ending_of(game: &Game) -> Ending {
    game.position().outcome().map(|outcome| match outcome {
        Outcome::Won(winner) => (Some(winner), Cause::Line),
        Outcome::Draw => (None, Cause::Full),
    })
}

impl Room {
    pub(super) fn new(code: Code, size: Size, seating: Seating, now: Timestamp) -> Self {
        Self {
            code,
            version: 1,
            closed: false,
            changed_at: now,
            round: 1,
            game: Game::new(size, seating.starter.opener(1)),
            seating: Arc::new(seating),
            result: None,
            wins: ByMark::default(),
            draws: 0,
            rematch: ByMark::default(),
        }
    }

    pub fn status(&self) -> Status {
        match self.result {
            _ if self.closed => Status::Closed,
            _ if self.seating.free_seat().is_some() => Status::Waiting,
            None => Status::Playing,
            Some(_) => Status::Finished,
        }
    }

    /// `None` for a spectator.
    pub fn mark_of(&self, visitor: &Identity) -> Option<Mark> {
        self.seating.mark_of(visitor)
    }

    /// When the room closes, if nothing changes.
    pub(super) fn closes_at(&self) -> Option<Timestamp> {
        (!self.closed).then(|| self.changed_at + ROOM_LIFETIME.open)
    }

    /// The room after `event`, or `None` if that is allowed and changes nothing.
    ///
    /// `new_id` is called if the event finishes a round.
    pub(super) fn step(&self, event: &Event<Action>, now: Timestamp, new_id: fn() -> String) -> Step {
        if self.closed {
            return Err(Refusal::RoomClosed);
        }
        let mut next = self.clone();
        let mut ending = None;
        match event {
            Event::Deadline => next.closed = self.closes_at().is_some_and(|deadline| deadline <= now),
            Event::Action(visitor, action) => match (action, self.mark_of(visitor)) {
                (Action::Command(command), _) => ending = next.execute(command, visitor)?,
                (Action::Join(_) | Action::ClaimSeat(_), Some(_)) => return Ok(None),
                (Action::Join(name), None) => next.seating_mut().join(visitor, name.as_ref())?,
                (Action::ClaimSeat(token), None) => next.seating_mut().claim_seat(visitor, token, now)?,
                (Action::OfferSeat(token), mark) => next.seating_mut().offer_seat(mark, token, now)?,
            },
        }
        if let Some((winner, cause)) = ending {
            next.finish(RoundResult { game_id: new_id(), winner, cause });
        }
        Ok(self.followed_by(next, now))
    }

    /// `next` as the following version, if it differs.
    pub(super) fn followed_by(&self, next: Self, now: Timestamp) -> Option<Self> {
        (next != *self).then(|| Self { version: self.version + 1, changed_at: now, ..next })
    }

    /// Checks run in the order that the protocol promises: seat, guards, status, turn, square.
    fn execute(&mut self, command: &Command, visitor: &Identity) -> Result<Ending, Refusal> {
        match (command, self.mark_of(visitor)) {
            (Command::Ping, _) => {}
            (Command::Move { square, round, ply }, Some(mark)) => {
                self.check_round(*round)?;
                return self.play(mark, square.parse().ok(), *ply);
            }
            (Command::Resign { round }, Some(mark)) => {
                self.check_round(*round)?;
                self.check_status(Status::Playing, Refusal::NotPlaying)?;
                return Ok(Some((Some(!mark), Cause::Resigned)));
            }
            (Command::Rematch { round, want }, Some(mark)) => {
                self.check_round(*round)?;
                self.check_status(Status::Finished, Refusal::NotFinished)?;
                self.rematch[mark] = want.unwrap_or(true);
                if self.rematch.x && self.rematch.o {
                    self.start_round();
                }
            }
            (Command::Leave { round }, Some(mark)) if !self.seating.is_owner(visitor) => {
                self.check_round(*round)?;
                self.vacate(mark);
            }
            (Command::RemoveGuest { round }, mark) if self.seating.is_owner(visitor) => {
                self.check_round(*round)?;
                let guest = mark.map_or(Mark::O, |own| !own);
                self.seating_mut().ban(guest)?;
                self.vacate(guest);
            }
            (Command::Close, _) if self.seating.is_owner(visitor) => self.closed = true,
            _ => return Err(Refusal::NotAllowed),
        }
        Ok(None)
    }

    fn play(&mut self, mark: Mark, square: Option<Square>, ply: Option<u64>) -> Result<Ending, Refusal> {
        if let Some(ply) = ply.map(|ply| usize::try_from(ply).unwrap_or(usize::MAX))
            && ply != self.game.moves().len()
        {
            let played = self.game.moves().get(ply).copied();
            let is_repeat = played.is_some() && played == square && self.game.mover(ply) == mark;
            return if is_repeat { Ok(None) } else { Err(Refusal::Stale) };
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
        Ok(ending_of(&self.game))
    }

    fn check_round(&self, guard: Option<u64>) -> Result<(), Refusal> {
        if guard.is_none_or(|round| round == u64::from(self.round)) { Ok(()) } else { Err(Refusal::Stale) }
    }

    fn check_status(&self, needed: Status, otherwise: Refusal) -> Result<(), Refusal> {
        if self.status() == needed { Ok(()) } else { Err(otherwise) }
    }

    pub(super) fn seating_mut(&mut self) -> &mut Seating {
        Arc::make_mut(&mut self.seating)
    }

    fn finish(&mut self, result: RoundResult) {
        match result.winner {
            Some(winner) => self.wins[winner] += 1,
            None => self.draws += 1,
        }
        self.result = Some(result);
    }

    fn start_round(&mut self) {
        self.round += 1;
        self.game = Game::new(self.game.position().size(), self.seating.starter.opener(self.round));
        self.result = None;
        self.rematch = ByMark::default();
    }

    /// Frees the seat, and clears the board and the score for whoever takes it.
    pub(super) fn vacate(&mut self, mark: Mark) {
        self.seating_mut().players[mark] = None;
        self.wins = ByMark::default();
        self.draws = 0;
        // The host opens the odd rounds, and should open against a new guest.
        if self.seating.starter == Starter::Alternate {
            self.round = self.round.next_multiple_of(2);
        }
        self.start_round();
    }
}
