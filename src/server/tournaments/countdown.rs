//! A tournament's course in time: its start, pauses, length and end.

use std::time::Duration;

use super::settings::Minutes;
use super::state::Status;
use super::{Refusal, Tournament};
use crate::server::clock::{DAY, Timestamp};

/// One that is left paused for this long ends, so that its names do not stay open to anyone with the code.
pub const MAX_PAUSE: Duration = DAY;

impl Tournament {
    pub(super) fn start(&mut self, now: Timestamp) -> Result<(), Refusal> {
        self.check_not_over()?;
        if self.status == Status::Waiting {
            if self.listed_players().count() < 2 {
                return Err(Refusal::TooFewPlayers);
            }
            self.status = Status::Playing;
            self.started_at = Some(now);
            self.ends_at = Some(now + self.settings.minutes.duration());
        }
        Ok(())
    }

    pub fn is_paused(&self) -> bool {
        self.paused_at.is_some()
    }

    pub(super) fn pause_all(&mut self, now: Timestamp) -> Result<(), Refusal> {
        self.check_not_over()?;
        if self.status == Status::Waiting {
            return Err(Refusal::NotStarted);
        }
        self.paused_at.get_or_insert(now);
        Ok(())
    }

    pub(super) fn resume_all(&mut self, now: Timestamp) {
        let Some(paused_at) = self.paused_at.take() else { return };
        let pause = now.since(paused_at);
        self.started_at = self.started_at.map(|start| start + pause);
        self.ends_at = self.ends_at.map(|end| end + pause);
    }

    pub(super) fn end(&mut self, now: Timestamp) {
        if self.status < Status::Finishing {
            self.paused_at = None;
            self.ends_at = Some(now);
            self.settle_status(now);
        }
    }

    /// The minutes count from the start, so that sending this twice adds nothing.
    pub(super) fn set_minutes(&mut self, minutes: i64, now: Timestamp) -> Result<(), Refusal> {
        let minutes = Minutes::new(minutes).ok_or(Refusal::BadMinutes)?;
        if minutes != self.settings.minutes {
            self.check_not_over()?;
            self.settings.minutes = minutes;
            self.ends_at = self.started_at.map(|start| start + minutes.duration());
            if self.is_out_of_time(now) {
                self.end(now);
            }
        }
        Ok(())
    }

    pub(super) fn settle_status(&mut self, now: Timestamp) {
        if let Some(end) = self.paused_at.map(|paused_at| paused_at + MAX_PAUSE).filter(|&end| end <= now) {
            self.end(end);
        }
        if self.status < Status::Finishing && self.is_out_of_time(now) {
            self.status = Status::Finishing;
        }
        if self.status == Status::Finishing && self.players.iter().all(|player| player.game.is_none()) {
            self.status = Status::Finished;
            self.finished_at = Some(now);
        }
    }

    fn is_out_of_time(&self, now: Timestamp) -> bool {
        self.ends_at.is_some_and(|end| end <= self.paused_at.unwrap_or(now))
    }
}
