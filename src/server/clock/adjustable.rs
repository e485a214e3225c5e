//! A clock that tests move instead of waiting.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep};

use super::{Clock, Timestamp, system_time};

#[derive(Clone, Default)]
pub struct Adjustable(watch::Sender<Adjustment>);

#[derive(Clone, Copy, Default)]
struct Adjustment {
    lead: Duration,
    /// In milliseconds, for the time of day alone.
    step: i64,
    /// The system's clocks when this one was stopped.
    held_at: Option<(Timestamp, Instant)>,
}

impl Adjustable {
    pub fn read(&self) -> (Timestamp, Instant) {
        let Adjustment { lead, step, held_at } = *self.0.borrow();
        let (time, instant) = held_at.unwrap_or_else(system_time);
        (Timestamp(time.0 + step) + lead, instant + lead)
    }

    pub async fn sleep_until(self, due: Instant) {
        let mut adjustments = self.0.subscribe();
        while let Some(left) = due.checked_duration_since(self.read().1).filter(|left| !left.is_zero()) {
            tokio::select! {
                () = sleep(left) => {}
                _ = adjustments.changed() => {}
            }
        }
    }
}

impl Clock {
    /// A clock that runs like the system's, until it is held or moved.
    pub fn adjustable() -> Self {
        Self { adjustable: Some(Adjustable::default()) }
    }

    /// Lets time pass, and wakes whatever is then due.
    pub fn advance(&self, span: Duration) {
        self.adjust(|adjustment| adjustment.lead += span);
    }

    /// Stops the clock, so that only [`Self::advance`] moves it.
    pub fn hold(&self) {
        self.adjust(|adjustment| adjustment.held_at = Some(system_time()));
    }

    /// Sets the time of day back, as an operator or NTP can.
    pub fn set_back(&self, span: Duration) {
        self.adjust(|adjustment| adjustment.step -= span.as_millis() as i64);
    }

    /// Sets the time of day forward, though no time has passed.
    pub fn set_forward(&self, span: Duration) {
        self.adjust(|adjustment| adjustment.step += span.as_millis() as i64);
    }

    fn adjust(&self, change: impl FnOnce(&mut Adjustment)) {
        self.adjustable.as_ref().expect("the system's clock cannot be moved").0.send_modify(change);
    }
}
