//! The move clock. Time is passed in, and acts only through [`Room::pass_time`].

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::closing::Closure;
use super::round::{Cause, Ending};
use super::state::{Room, Status};
use crate::server::clock::{Time, Timestamp};

/// For a move's journey to the server.
const GRACE: Duration = Duration::from_secs(1);
/// For a player to answer the ping that is sent when a move is overdue. If neither does, the clock waits for them.
const ANSWER_TIME: Duration = Duration::from_secs(2);
/// How long it waits.
const MAX_WAIT: Duration = Duration::from_mins(2);
/// In a tournament, for each player's first move: they may be looking elsewhere when the game starts.
const FIRST_MOVE_BONUS: Duration = Duration::from_secs(10);

/// The time for each move, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance(u16);

impl Allowance {
    pub fn new(seconds: i64) -> Option<Self> {
        (3..=3_600).contains(&seconds).then_some(Self(seconds as u16))
    }

    pub fn seconds(self) -> u16 {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deadline {
    pub at: Timestamp,
    /// Whether it was put off because the site was down, or out of both players' reach, during this turn.
    pub extended: bool,
}

impl Room {
    /// From when a player who is heard from has time called.
    pub(super) fn overdue_from(&self) -> Option<Timestamp> {
        Some(self.deadline?.at + GRACE)
    }

    /// When [`Self::pass_time`] next has something to do, if neither player is heard from.
    pub(super) fn next_deadline(&self, time: Time) -> Option<Timestamp> {
        match self.overdue_from() {
            _ if self.was_interrupted(time) => Some(time.now),
            Some(overdue) => Some(overdue + MAX_WAIT),
            None => (!self.closed).then(|| self.idle_at()),
        }
    }

    /// Calls time, starts the clock again, or closes a room that has been left alone. `heard_at` is when a
    /// player was heard from.
    pub(super) fn pass_time(&mut self, heard_at: Option<Timestamp>, time: Time) -> Ending {
        if self.was_interrupted(time) {
            return self.restart_clock(time.now);
        }
        if self.next_deadline(time)? <= time.now {
            match self.deadline {
                None => self.close(Closure::Idle),
                Some(_) if self.kind().voids_abandoned_games() => self.close(Closure::Abandoned),
                Some(_) => return self.timeout(),
            }
            return None;
        }
        let overdue = self.overdue_from()?;
        let heard_at = heard_at.filter(|&at| overdue <= at)?;
        if heard_at < overdue + ANSWER_TIME { self.timeout() } else { self.restart_clock(time.now) }
    }

    fn timeout(&self) -> Ending {
        let position = self.game.position();
        let other = !position.turn();
        Some((position.has_open_line(other).then_some(other), Cause::Timeout))
    }

    fn restart_clock(&mut self, now: Timestamp) -> Ending {
        self.deadline = Some(Deadline { at: now + self.turn_length()?, extended: true });
        None
    }

    /// After any change: a move starts a whole allowance, and the clock runs only during play.
    pub(super) fn set_clock(&mut self, previous: &Self, now: Timestamp) {
        if self.status() != Status::Playing || !(self.have_both_moved() || self.kind().times_first_moves()) {
            self.deadline = None;
        } else if self.game != previous.game {
            self.start_turn(now);
        }
    }

    pub(super) fn start_turn(&mut self, now: Timestamp) {
        self.deadline = self.turn_length().map(|length| Deadline { at: now + length, extended: false });
    }

    fn turn_length(&self) -> Option<Duration> {
        let bonus = if self.have_both_moved() { Duration::ZERO } else { FIRST_MOVE_BONUS };
        Some(Duration::from_secs(self.seating.allowance?.0.into()) + bonus)
    }

    /// Whether the turn began before the last outage ended, or before the system clock was set back.
    fn was_interrupted(&self, time: Time) -> bool {
        let began = self.deadline.zip(self.turn_length()).map(|(deadline, length)| deadline.at - length);
        began.is_some_and(|began| began < time.healthy_since || time.is_behind(began))
    }
}
