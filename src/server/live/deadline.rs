//! How a task keeps its state's deadline, and gives nobody less time because the site was slow.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::task::{RETRY_INTERVAL, Task};
use super::{Error, Event, Handle, LiveResult, Snapshot, StateMachine, Storage};
use crate::server::clock::Timestamp;

/// A database that takes longer than this was as good as down, for a player whose clock ran meanwhile.
pub(super) const STALL: Duration = Duration::from_secs(1);
/// A timer that is later than this shows that the process stood still, with commands perhaps unread.
const LATE_TIMER: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Timing {
    /// When the timer should fire.
    timer_due: Option<Instant>,
    tried_at: Timestamp,
    /// When the site last failed or stalled for this task, which may be a fault of its row alone.
    troubled_at: Timestamp,
    is_failing: bool,
    is_held: bool,
}

impl<M: StateMachine, S: Storage<M>> Task<M, S> {
    pub(super) fn deadline(&self) -> Option<Timestamp> {
        let deadline = self.current.state.deadline(&self.current.presence, self.healthy_since())?;
        Some(deadline.max(self.timing.tried_at + RETRY_INTERVAL))
    }

    /// The time to set the timer for.
    pub(super) fn set_timer(&mut self) -> Option<Timestamp> {
        let deadline = self.deadline();
        self.timing.timer_due = deadline.map(|time| Instant::now() + time.since(self.registry.clock.now()));
        deadline
    }

    /// Stays alive for as long as the state runs unattended.
    pub(super) fn hold(&mut self, handle: Option<Handle<M>>) {
        let handle = handle.filter(|_| self.current.state.runs_unattended());
        if self.timing.is_held != handle.is_some() {
            self.timing.is_held = handle.is_some();
            self.registry.hold(self.code, handle);
        }
    }

    /// Someone's command was held up or lost by the database.
    pub(super) fn note_trouble(&mut self) {
        self.timing.troubled_at = self.registry.clock.now();
        self.registry.health.note_trouble(self.code);
    }

    /// An action is judged by when it arrived, however long it has then waited.
    pub(super) async fn apply_action(
        &mut self,
        event: &Event<M::Action>,
        sent_at: Instant,
    ) -> LiveResult<Arc<Snapshot<M>>, M> {
        let arrived = self.registry.clock.now() - sent_at.elapsed();
        let deadline = self.current.state.deadline(&self.current.presence, Timestamp::default());
        if deadline.is_some_and(|deadline| deadline <= arrived) {
            Box::pin(self.apply_deadline()).await;
        }
        let started = Instant::now();
        let applied = self.apply(event, sent_at).await;
        if matches!(applied, Err(Error::Store(_))) || started.elapsed() > STALL {
            self.note_trouble();
        }
        applied
    }

    pub(super) async fn apply_deadline(&mut self) {
        if self.deadline().is_none_or(|deadline| self.registry.clock.now() < deadline) {
            return;
        }
        let started = Instant::now();
        let was_late = self.timing.timer_due.take().is_some_and(|due| started > due + LATE_TIMER);
        // A save that is sent to a frozen database may be committed when it thaws. So the database is asked first.
        let mut applied = self.registry.storage.check().await.map_err(Error::Store);
        if was_late || started.elapsed() > STALL {
            self.timing.troubled_at = self.registry.clock.now();
        }
        let checked = Instant::now();
        if applied.is_ok() {
            let event = Event::Deadline { healthy_since: self.healthy_since() };
            applied = self.apply(&event, checked).await.map(drop);
        }

        let has_failed = matches!(applied, Err(Error::Store(_)));
        self.timing.tried_at = self.registry.clock.now();
        if has_failed || checked.elapsed() > STALL {
            self.timing.troubled_at = self.timing.tried_at;
        }
        let was_failing = std::mem::replace(&mut self.timing.is_failing, has_failed);
        match applied {
            Err(Error::Store(error)) if !was_failing => {
                tracing::warn!("cannot act on a deadline yet: {error}")
            }
            _ if !self.current.state.runs_unattended() => self.hold(None),
            _ => {}
        }
    }

    fn healthy_since(&self) -> Timestamp {
        self.registry.health.since().max(self.timing.troubled_at)
    }
}
