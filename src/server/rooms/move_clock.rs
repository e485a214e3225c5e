//! The move clock. Time is passed in, and acts only through [`Room::pass_time`].

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::expiry::ROOM_LIFETIME;
use super::round::{Cause, Ending};
use super::state::{Room, Status};
use crate::server::clock::Timestamp;

/// For a move's journey to the server.
const GRACE: Duration = Duration::from_secs(1);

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

    fn after(self, start: Timestamp) -> Timestamp {
        start + Duration::from_secs(self.0.into())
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
            let at = self.seating.allowance?.after(now.max(healthy_since));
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

    /// After any change: a move starts a whole allowance once both have moved, and the clock runs only during play.
    pub(super) fn set_clock(&mut self, previous: &Self, now: Timestamp) {
        if self.status() != Status::Playing || !self.have_both_moved() {
            self.deadline = None;
        } else if self.game != previous.game {
            let deadline = |allowance: Allowance| Deadline { at: allowance.after(now), extended: false };
            self.deadline = self.seating.allowance.map(deadline);
        }
    }

    /// Whether the turn began before the last outage ended.
    fn owes_time(&self, healthy_since: Timestamp) -> bool {
        let clock = self.deadline.zip(self.seating.allowance);
        clock.is_some_and(|(deadline, allowance)| deadline.at < allowance.after(healthy_since))
    }
}
