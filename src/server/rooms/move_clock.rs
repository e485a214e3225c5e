//! The move clock. Time is passed in, and acts only through [`Room::pass_time`].

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::expiry::ROOM_LIFETIME;
use super::round::{Cause, Ending};
use super::state::{Room, Status};
use crate::server::clock::Timestamp;

/// For a move's journey to the server.
const GRACE: Duration = Duration::from_secs(1);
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
    /// Whether it was put off because the site was down during this turn.
    pub extended: bool,
}

impl Room {
    /// When [`Self::pass_time`] next has something to do, on a server that has been working since `healthy_since`.
    pub(super) fn next_deadline(&self, healthy_since: Timestamp) -> Option<Timestamp> {
        match self.deadline {
            _ if self.owes_time(healthy_since) => Some(healthy_since),
            Some(deadline) => Some(deadline.at + GRACE),
            None => (!self.closed).then(|| self.changed_at + ROOM_LIFETIME.open),
        }
    }

    /// Makes up for an outage, calls time, or closes a room that has been left alone.
    pub(super) fn pass_time(&mut self, now: Timestamp, healthy_since: Timestamp) -> Ending {
        if self.owes_time(healthy_since) {
            let at = now.max(healthy_since) + self.turn_length()?;
            self.deadline = Some(Deadline { at, extended: true });
        } else if self.next_deadline(healthy_since)? <= now {
            if self.deadline.is_some() {
                let position = self.game.position();
                let other = !position.turn();
                return Some((position.has_open_line(other).then_some(other), Cause::Timeout));
            }
            self.closed = true;
        }
        None
    }

    /// After any change: a move starts a whole allowance, and the clock runs only during play. Outside a
    /// tournament, it waits until both have moved.
    pub(super) fn set_clock(&mut self, previous: &Self, now: Timestamp) {
        if self.status() != Status::Playing || !(self.have_both_moved() || self.tournament().is_some()) {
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

    /// Whether the turn began before the last outage ended.
    fn owes_time(&self, healthy_since: Timestamp) -> bool {
        let clock = self.deadline.zip(self.turn_length());
        clock.is_some_and(|(deadline, length)| deadline.at < healthy_since + length)
    }
}
