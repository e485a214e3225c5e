//! How a task keeps its state's deadline.

use std::time::Duration;

use tokio::time::Instant;

use super::task::{RETRY_INTERVAL, Task};
use super::{Error, Event, StateMachine, Storage};
use crate::server::clock::{Time, Timestamp};
use crate::server::domain::Identity;

#[derive(Default)]
pub(super) struct Timing {
    next_try: Option<Instant>,
    /// When the database last failed this task, which may be a fault of its row alone.
    failed_at: Timestamp,
    is_failing: bool,
}

impl<M: StateMachine, S: Storage<M>> Task<M, S> {
    /// The server's time, in which this task's own failure counts as an outage.
    pub(super) fn time(&mut self) -> Time {
        let time = self.registry.health.time();
        // The system clock may have been set back since.
        self.timing.failed_at = self.timing.failed_at.min(time.now);
        Time { healthy_since: time.healthy_since.max(self.timing.failed_at), ..time }
    }

    pub(super) fn note_failure(&mut self) {
        self.timing.failed_at = self.registry.clock.now();
    }

    pub(super) fn time_to_deadline(&mut self) -> Option<Duration> {
        let time = self.time();
        let deadline = self.current.state.deadline(&self.current.presence, time)?;
        Some(deadline.since(time.now).max(self.pause()))
    }

    /// What is left of the pause between two tries at a deadline.
    fn pause(&self) -> Duration {
        self.timing.next_try.map(|at| at - self.registry.clock.instant()).unwrap_or_default()
    }

    /// Comes before each of a visitor's requests, which is thus judged by when it arrived, however long it has waited.
    pub(super) async fn hear_from(&mut self, visitor: &Identity, arrived: Timestamp) {
        let is_awaited = self.current.state.awaits(visitor).is_some_and(|from| from <= arrived);
        if is_awaited && !(self.timing.is_failing && self.pause() > Duration::ZERO) {
            Box::pin(self.apply_deadline(Some(arrived))).await;
        }
    }

    pub(super) async fn apply_deadline(&mut self, heard_at: Option<Timestamp>) {
        // A timeout that is sent to a frozen database may be committed when it thaws. So another write goes first.
        let applied = match self.registry.storage.check().await {
            Ok(()) => self.apply(&[Event::Deadline { heard_at }], Instant::now()).await.map(drop),
            Err(error) => Err(Error::Store(error)),
        };
        if let Err(Error::Store(error)) = &applied {
            self.note_failure();
            if !self.timing.is_failing {
                tracing::warn!("cannot act on a deadline yet: {error}");
            }
        }
        self.timing.is_failing = matches!(applied, Err(Error::Store(_)));
        self.timing.next_try = Some(self.registry.clock.instant() + RETRY_INTERVAL);
    }
}
