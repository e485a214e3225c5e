//! How a task applies events and saves the result, again if someone else has saved first.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tracing::{Instrument, Span};

use super::handle::{Reply, Snapshot, answer};
use super::task::Task;
use super::{Error, Event, LiveResult, StateMachine, Storage};
use crate::server::store::{Saved, StoreError};

/// How long the commit of a save that has failed may still be on its way.
const IN_DOUBT_PERIOD: Duration = Duration::from_secs(10);
/// The writer waits for no lock, so the task does: this long in all, in pauses that grow.
const LOCK_TIMEOUT: Duration = Duration::from_secs(3);
const MIN_BACKOFF: Duration = Duration::from_millis(2);
const MAX_BACKOFF: Duration = Duration::from_millis(250);

/// Whoever waits for the outcome of an action.
pub(super) struct PendingAction<M: StateMachine> {
    pub reply: Reply<Arc<Snapshot<M>>, M>,
    pub sent_at: Instant,
    pub span: Span,
}

/// For each event, whether it was allowed.
type Verdicts<M> = Vec<Result<(), <M as StateMachine>::Refusal>>;

impl<M: StateMachine, S: Storage<M>> Task<M, S> {
    /// Applies the actions in one save, and answers each.
    pub(super) async fn apply_actions(&mut self, actions: Vec<(Event<M::Action>, PendingAction<M>)>) {
        let (events, pending): (Vec<_>, Vec<_>) = actions.into_iter().unzip();
        let Some(last) = pending.last() else { return };
        let verdicts = self.apply(&events, last.sent_at).instrument(last.span.clone()).await;
        for (index, PendingAction { reply, span, .. }) in pending.into_iter().enumerate() {
            let verdict = match &verdicts {
                Ok(verdicts) => verdicts[index].clone().map_err(Error::Refused),
                Err(error) => Err(error.clone()),
            };
            span.in_scope(|| answer(reply, verdict.map(|()| self.current.clone())));
        }
    }

    /// `sent_at` is when the last of the events came.
    pub(super) async fn apply(
        &mut self,
        events: &[Event<M::Action>],
        sent_at: Instant,
    ) -> LiveResult<Verdicts<M>, M> {
        loop {
            let (next, verdicts) = self.next_version(events);
            match next {
                None if self.read_at < sent_at => self.reload().await?,
                None => return Ok(verdicts),
                Some(next) => match self.save(next).await? {
                    Saved::Committed => return Ok(verdicts),
                    Saved::Conflict => {
                        Box::pin(self.resolve_conflict(sent_at)).await.inspect_err(|_| self.note_failure())?
                    }
                },
            }
        }
    }

    /// The state after those of the events that are allowed, if it differs.
    fn next_version(&mut self, events: &[Event<M::Action>]) -> (Option<M>, Verdicts<M>) {
        let time = self.time();
        let Snapshot { state, presence, .. } = &*self.current;
        let mut next = None;
        let mut verdicts = Vec::new();
        for event in events {
            let applied = next.as_ref().unwrap_or(state).apply(event, time);
            verdicts.push(applied.map(|changed| next = changed.or(next.take())));
        }
        let settled = next.as_ref().unwrap_or(state).settle(presence, time);
        (settled.or(next), verdicts)
    }

    /// Saves first and publishes second: a player must never see a move that a crash could take back.
    async fn save(&mut self, next: M) -> LiveResult<Saved, M> {
        let saved = self.registry.storage.save(&self.current.state, &next).await;
        match saved {
            Ok(Saved::Committed) => self.publish(next),
            Ok(Saved::Conflict) => {}
            Err(_) => {
                self.in_doubt_until = Some(Instant::now() + IN_DOUBT_PERIOD);
                self.note_failure();
            }
        }
        Ok(saved?)
    }

    /// Reads the version that won. If there is none, the row is locked, and this pauses.
    async fn resolve_conflict(&mut self, sent_at: Instant) -> LiveResult<(), M> {
        let version = self.current.state.version();
        self.reload().await?;
        if self.current.state.version() == version {
            if sent_at.elapsed() >= LOCK_TIMEOUT {
                return Err(StoreError::Locked.into());
            }
            sleep(sent_at.elapsed().clamp(MIN_BACKOFF, MAX_BACKOFF)).await;
        }
        Ok(())
    }
}
