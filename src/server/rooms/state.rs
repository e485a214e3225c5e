//! A room's rules, with no I/O: [`Room::step`] gives the next room or a refusal.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::by_mark::ByMark;
use super::closing::Closure;
use super::kind::Kind;
use super::move_clock::Deadline;
use super::reaction::Reaction;
use super::round::{Cause, Ending, RoundResult};
use super::seats::{Seating, Starter};
use super::{Command, Refusal};
use crate::server::clock::{Time, Timestamp};
use crate::server::domain::Identity;
use crate::server::input::{Code, Name};
use crate::server::live::Event;
use crate::server::token::Hash;
use crate::{Game, Mark, Size};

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
    /// Lets whoever has this token take over a guest's seat.
    OfferSeat(Hash),
    ClaimSeat(Hash),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Room {
    pub(super) code: Code,
    pub(super) version: i64,
    pub(super) closed: bool,
    pub(super) closure: Option<Closure>,
    pub(super) changed_at: Timestamp,
    /// Shared between versions, so that a move neither copies nor saves it.
    pub(super) seating: Arc<Seating>,
    pub(super) round: u32,
    pub(super) game: Game,
    pub(super) result: Option<RoundResult>,
    pub(super) wins: ByMark<u32>,
    pub(super) draws: u32,
    /// How many rounds in a row have been drawn.
    pub(super) draws_running: u32,
    /// Who has asked for another round.
    pub(super) rematch: ByMark<bool>,
    pub(super) deadline: Option<Deadline>,
    pub(super) reactions: ByMark<Option<Reaction>>,
    /// How the last player went, until their seat is taken again.
    pub(super) departure: Option<Departure>,
    /// The id of a game that the last guest lost by leaving, through the next guest's first round. The host may not have seen it.
    pub(super) earlier_forfeit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Departure {
    Removed,
    /// In mid-round, which is recorded as the host's loss under this id.
    RemovedInPlay(String),
    /// By leaving in mid-round, which is recorded as a loss under this id.
    Forfeit(String),
    /// To the room that was offered, which closed this one.
    MovedOn,
}

type Step = Result<Option<Room>, Refusal>;

impl Room {
    pub(super) fn new(code: Code, size: Size, seating: Seating, now: Timestamp) -> Self {
        Self {
            code,
            version: 1,
            closed: false,
            closure: None,
            changed_at: now,
            round: 1,
            game: Game::new(size, seating.starter.opener(1)),
            seating: Arc::new(seating),
            result: None,
            wins: ByMark::default(),
            draws: 0,
            draws_running: 0,
            rematch: ByMark::default(),
            deadline: None,
            reactions: ByMark::default(),
            departure: None,
            earlier_forfeit: None,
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

    pub(super) fn kind(&self) -> Kind {
        self.seating.kind()
    }

    pub(super) fn forfeit(&self) -> Option<&String> {
        if let Some(Departure::Forfeit(game_id)) = &self.departure { Some(game_id) } else { None }
    }

    /// `None` for a spectator.
    pub fn mark_of(&self, visitor: &Identity) -> Option<Mark> {
        self.seating.mark_of(visitor)
    }

    /// The room whose O this one keeps its free seat for.
    pub fn follows(&self) -> Option<Code> {
        self.seating.follows
    }

    /// The room after `event`, or `None` if that is allowed and changes nothing.
    ///
    /// `new_id` is called if the event finishes a round.
    pub(super) fn step(&self, event: &Event<Action>, time: Time, new_id: fn() -> String) -> Step {
        let now = time.now;
        if self.closed {
            return Err(Refusal::RoomClosed);
        }
        let mut next = self.clone();
        let mut ending = None;
        match event {
            Event::Deadline { heard_at } => ending = next.pass_time(*heard_at, time),
            Event::Action(visitor, action) => match (action, self.mark_of(visitor)) {
                (Action::Command(command), _) => ending = next.execute(command, visitor, now, new_id)?,
                (Action::Join(_) | Action::ClaimSeat(_), Some(_)) => return Ok(None),
                (Action::Join(name), None) => {
                    next.seating_mut().join(visitor, name.as_ref())?;
                    next.earlier_forfeit = self.forfeit().cloned();
                    next.departure = None;
                }
                (Action::ClaimSeat(token), None) => next.seating_mut().claim_seat(visitor, token, now)?,
                (Action::OfferSeat(token), _) => next.seating_mut().offer_seat(visitor, token, now)?,
            },
        }
        if let Some((winner, cause)) = ending {
            next.finish(RoundResult { game_id: new_id(), winner, cause });
        }
        Ok(self.followed_by(next, now))
    }

    /// `next` as the following version, if it differs.
    pub(super) fn followed_by(&self, mut next: Self, now: Timestamp) -> Option<Self> {
        next.set_clock(self, now);
        (next != *self).then(|| Self { version: self.version + 1, changed_at: now, ..next })
    }

    /// Checks run in the order that the protocol promises: seat, guards, status, turn, square.
    fn execute(
        &mut self,
        command: &Command,
        visitor: &Identity,
        now: Timestamp,
        new_id: fn() -> String,
    ) -> Result<Ending, Refusal> {
        match (command, self.mark_of(visitor)) {
            (Command::Ping, _) => {}
            _ if !self.kind().allows(command) => return Err(Refusal::NotAllowed),
            (Command::Move { square, round, ply }, Some(mark)) => {
                self.check_round(*round)?;
                return self.play(mark, square.parse().ok(), *ply);
            }
            (Command::Resign { round }, Some(mark)) => {
                self.check_round(*round)?;
                self.check_status(Status::Playing, Refusal::NotPlaying)?;
                return Ok(Some((Some(!mark), Cause::Resigned)));
            }
            (Command::ClaimDraw { round }, Some(_)) => {
                self.check_round(*round)?;
                self.check_status(Status::Playing, Refusal::NotPlaying)?;
                return self
                    .can_claim_draw()
                    .then_some(Some((None, Cause::NoLines)))
                    .ok_or(Refusal::LinesRemain);
            }
            (Command::React { reaction }, Some(mark)) => {
                self.reactions[mark] = Some(Reaction::after(self.reactions[mark], *reaction, now)?);
            }
            (Command::Rematch { round, want }, Some(mark)) => {
                self.check_round(*round)?;
                self.check_status(Status::Finished, Refusal::NotFinished)?;
                self.rematch[mark] = want.unwrap_or(true);
                if self.rematch[mark] {
                    self.withdraw_offer();
                }
                if self.rematch.x && self.rematch.o {
                    self.start_round();
                }
            }
            (Command::DropOffer, Some(_)) => self.withdraw_offer(),
            (Command::Leave { round }, Some(mark)) if !self.seating.is_owner(visitor) => {
                self.check_round(*round)?;
                self.leave(mark, new_id);
            }
            (Command::RemoveGuest { round }, mark) if self.seating.is_owner(visitor) => {
                self.check_round(*round)?;
                let opponent = mark.map_or(Mark::O, |own| !own);
                self.seating_mut().ban(opponent)?;
                let is_lost = mark.is_some() && self.is_contested();
                self.departure =
                    Some(if is_lost { Departure::RemovedInPlay(new_id()) } else { Departure::Removed });
                self.vacate(opponent);
            }
            (Command::Close, mark) if self.seating.is_owner(visitor) => {
                let ending = mark.filter(|_| self.is_contested()).map(|mark| (Some(!mark), Cause::Left));
                self.close(Closure::Host);
                return Ok(ending);
            }
            _ => return Err(Refusal::NotAllowed),
        }
        Ok(None)
    }

    fn check_round(&self, guard: Option<u64>) -> Result<(), Refusal> {
        if guard.is_none_or(|round| round == u64::from(self.round)) { Ok(()) } else { Err(Refusal::Stale) }
    }

    pub(super) fn check_status(&self, needed: Status, otherwise: Refusal) -> Result<(), Refusal> {
        if self.status() == needed { Ok(()) } else { Err(otherwise) }
    }

    pub(super) fn seating_mut(&mut self) -> &mut Seating {
        Arc::make_mut(&mut self.seating)
    }

    /// Frees the seat of a player who walks away, and who loses any round that both have moved in.
    pub(super) fn leave(&mut self, mark: Mark, new_id: fn() -> String) {
        self.departure = self.is_contested().then(|| Departure::Forfeit(new_id()));
        self.vacate(mark);
    }

    /// Frees the seat, and clears the board and the score for whoever takes it.
    pub(super) fn vacate(&mut self, mark: Mark) {
        self.seating_mut().players[mark] = None;
        self.wins = ByMark::default();
        self.draws = 0;
        self.draws_running = 0;
        self.reactions = ByMark::default();
        self.withdraw_offer();
        // The host opens the odd rounds, and should open against a new opponent.
        if self.seating.starter == Starter::Alternate {
            self.round = self.round.next_multiple_of(2);
        }
        self.start_round();
    }
}
