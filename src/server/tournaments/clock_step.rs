//! Keeps a tournament's countdown and waits as long as they were, when the system clock is set.

use super::state::{Status, Tournament};
use crate::server::clock::{ClockStep, Time};

impl Tournament {
    /// Any step of the clock since the last change. Saving a change settles it, so only one server follows each.
    pub(super) fn missed_clock_step(&self, time: Time) -> Option<ClockStep> {
        let is_set_back = time.is_behind(self.changed_at);
        match time.clock_step {
            _ if self.status == Status::Finished => None,
            Some(step) if self.changed_at <= step.from && (is_set_back || step.millis() > 0) => Some(step),
            // No running server saw it, so this is the least that it can have been.
            _ => is_set_back.then_some(ClockStep { from: self.changed_at, to: time.now }),
        }
    }

    pub(super) fn follow_clock(&mut self, time: Time) {
        let Some(step) = self.missed_clock_step(time) else { return };
        self.started_at = self.started_at.map(|at| step.translate(at));
        self.ends_at = self.ends_at.map(|at| step.translate(at));
        self.paused_at = self.paused_at.map(|at| step.translate(at));
        for number in 0..self.players.len() {
            let player = self.player_mut(number);
            player.free_at = step.translate(player.free_at);
        }
    }
}
