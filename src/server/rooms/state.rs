//! A room's rules, with no I/O: [`Room::apply`] gives the next room or a refusal.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::seats::Player;
use super::{Command, Identity, Refusal, Seat};
use crate::server::clock::Timestamp;
use crate::server::input::{Code, Name};
use crate::server::store::AccountId;
use crate::server::token::Hash;
use crate::{Game, IllegalMove, Mark, Outcome, Size, Square};

const SEAT_LINK_LIFE: Duration = Duration::from_mins(10);

/// Who opens each round. With `alternate`, the host opens the odd ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Starter {
    Host,
    Guest,
    Alternate,
}

impl Starter {
    pub fn parse(text: &str) -> Option<Self> {
        [Self::Host, Self::Guest, Self::Alternate].into_iter().find(|starter| starter.as_str() == text)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Guest => "guest",
            Self::Alternate => "alternate",
        }
    }

    fn opener(self, round: u32) -> Mark {
        match (self, round % 2) {
            (Self::Host, _) | (Self::Alternate, 1) => Mark::X,
            _ => Mark::O,
        }
    }
}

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
    pub(super) starter: Starter,
    pub(super) round: u32,
    pub(super) host: Player,
    pub(super) guest: Option<Player>,
    pub(super) draws: u32,
    pub(super) game: Game,
    pub(super) ending: Option<Ending>,
    /// The guest whom the host removed last.
    pub(super) removed: Option<Identity>,
    pub(super) seat_link: Option<(Hash, Timestamp)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The id under which the round is recorded.
    pub game_id: String,
    pub resigned: Option<Mark>,
}

impl Room {
    pub fn new(
        code: Code,
        size: Size,
        starter: Starter,
        host: AccountId,
        name: Name,
        now: Timestamp,
    ) -> Self {
        Self {
            code,
            version: 1,
            closed: false,
            changed_at: now,
            starter,
            round: 1,
            host: Player {
                identity: Identity { account: Some(host), cookie: None },
                name,
                ..Player::default()
            },
            guest: None,
            draws: 0,
            game: Game::new(size, starter.opener(1)),
            ending: None,
            removed: None,
            seat_link: None,
        }
    }

    pub fn status(&self) -> Status {
        match (self.closed, &self.guest, &self.ending) {
            (true, ..) => Status::Closed,
            (_, None, _) => Status::Waiting,
            (_, _, None) => Status::Playing,
            _ => Status::Finished,
        }
    }

    pub fn seat_of(&self, visitor: &Identity) -> Seat {
        if self.host.identity.admits(visitor) {
            Seat::Host
        } else if self.guest.as_ref().is_some_and(|guest| guest.identity.admits(visitor)) {
            Seat::Guest
        } else {
            Seat::Spectator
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
        let seat = self.seat_of(visitor);
        let mut next = self.clone();
        match action {
            Action::Command(command) => next.obey(seat, command, new_id)?,
            Action::Join(_) | Action::ClaimSeat(_) if seat != Seat::Spectator => {}
            Action::Join(name) => next.join(visitor, name.as_ref())?,
            Action::OfferSeat(token) => next.offer_seat(seat, token, now)?,
            Action::ClaimSeat(token) => next.claim_seat(visitor, token, now)?,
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
                self.player(mark).rematch = want.unwrap_or(true);
                if self.player(mark).rematch && self.player(!mark).rematch {
                    self.start_round();
                }
            }
            (Command::Leave { round }, Seat::Guest, _) => {
                self.check_round(*round)?;
                self.free_seat();
            }
            (Command::RemoveGuest { round }, Seat::Host, _) => {
                self.check_round(*round)?;
                self.removed = Some(self.guest.as_ref().ok_or(Refusal::NotPlaying)?.identity.clone());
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

    fn join(&mut self, visitor: &Identity, name: Option<&Name>) -> Result<(), Refusal> {
        if self.removed.as_ref().is_some_and(|removed| removed.resembles(visitor)) {
            return Err(Refusal::Removed);
        }
        self.check_status(Status::Waiting, Refusal::RoomFull)?;
        let name = name.ok_or(Refusal::NameNeeded)?.clone();
        self.guest = Some(Player { identity: visitor.clone(), name, ..Player::default() });
        Ok(())
    }

    fn offer_seat(&mut self, seat: Seat, token: &Hash, now: Timestamp) -> Result<(), Refusal> {
        if seat != Seat::Guest || self.player(Mark::O).identity.account.is_some() {
            return Err(Refusal::NotAllowed);
        }
        self.seat_link = Some((token.clone(), now + SEAT_LINK_LIFE));
        Ok(())
    }

    fn claim_seat(&mut self, visitor: &Identity, token: &Hash, now: Timestamp) -> Result<(), Refusal> {
        self.seat_link
            .take()
            .filter(|(offered, ends)| offered == token && now < *ends)
            .ok_or(Refusal::BadSeatLink)?;
        if self.removed.as_ref().is_some_and(|removed| removed.resembles(visitor)) {
            return Err(Refusal::Removed);
        }
        self.player(Mark::O).identity.cookie.clone_from(&visitor.cookie);
        Ok(())
    }

    fn check_round(&self, guard: Option<u64>) -> Result<(), Refusal> {
        if guard.is_none_or(|round| round == u64::from(self.round)) { Ok(()) } else { Err(Refusal::Stale) }
    }

    fn check_status(&self, needed: Status, otherwise: Refusal) -> Result<(), Refusal> {
        if self.status() == needed { Ok(()) } else { Err(otherwise) }
    }

    fn player(&mut self, mark: Mark) -> &mut Player {
        match mark {
            Mark::X => &mut self.host,
            Mark::O => self.guest.as_mut().expect("only asked while a guest is seated"),
        }
    }

    fn finish(&mut self, outcome: Outcome, ending: Ending) {
        match outcome {
            Outcome::Won(winner) => self.player(winner).wins += 1,
            Outcome::Draw => self.draws += 1,
        }
        self.ending = Some(ending);
    }

    fn start_round(&mut self) {
        self.round += 1;
        self.game = Game::new(self.game.position().size(), self.starter.opener(self.round));
        self.ending = None;
        for player in std::iter::once(&mut self.host).chain(&mut self.guest) {
            player.rematch = false;
        }
    }

    pub(super) fn free_seat(&mut self) {
        (self.guest, self.seat_link) = (None, None);
        (self.host.wins, self.draws) = (0, 0);
        self.start_round();
    }
}
