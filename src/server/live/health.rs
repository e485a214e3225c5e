//! Since when this server has been working, so that no deadline counts an outage against a player.
//!
//! Only the server's own start, heartbeat and commits move that time. A client's request never does.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::Instant;

use crate::server::clock::{Clock, ClockStep, Time};
use crate::server::store::StoreResult;

/// A server that is held up for longer than this was as good as down.
pub const STALL: Duration = Duration::from_secs(1);

pub struct Health {
    clock: Clock,
    /// The last reading, with the clock's monotonic time and the real one, which differ only in tests.
    last: Mutex<(Time, Instant, Instant)>,
    /// Whether the tasks that run unattended should look at their deadlines again.
    pub needs_wake_up: AtomicBool,
}

impl Health {
    /// The time before the server started was an outage too.
    pub fn new(clock: Clock) -> Self {
        let (now, instant) = clock.read();
        let time = Time { now, healthy_since: now, clock_step: None };
        Self { clock, last: Mutex::new((time, instant, Instant::now())), needs_wake_up: true.into() }
    }

    pub fn time(&self) -> Time {
        self.read(false)
    }

    /// There has been an outage until now.
    pub fn note_outage(&self) {
        self.read(true);
    }

    /// Waits for one of the server's own commits. Refused data is the fault of one row, and no outage.
    pub async fn watch_commit<T>(&self, commit: impl Future<Output = StoreResult<T>>) -> StoreResult<T> {
        let started = Instant::now();
        let outcome = commit.await;
        if started.elapsed() > STALL || outcome.as_ref().is_err_and(|error| !error.broke_a_constraint()) {
            self.note_outage();
        }
        outcome
    }

    /// The heartbeat reads the time often, so a long gap since the last reading means that the process stood still.
    fn read(&self, is_outage: bool) -> Time {
        let (time, last_instant, last_read) = &mut *self.last.lock().expect("never poisoned");
        let (now, instant) = self.clock.read();
        let step = ClockStep { from: time.now + (instant - *last_instant), to: now };
        let has_stepped = step.millis().unsigned_abs() > STALL.as_millis() as u64;
        if has_stepped {
            let seconds = step.millis() as f64 / 1_000.0;
            tracing::warn!("the system clock has jumped by {seconds:+.0} s, so the move clocks start again");
            time.clock_step = Some(step);
        }
        if is_outage || has_stepped || last_read.elapsed() > STALL {
            time.healthy_since = now;
            self.needs_wake_up.store(true, Relaxed);
        }
        (time.now, *last_instant, *last_read) = (now, instant, Instant::now());
        *time
    }
}

#[cfg(test)]
mod tests;
