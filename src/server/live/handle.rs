//! How the rest of the server talks to a task.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, timeout_at};
use tracing::Span;

use super::{Arrival, Error, LiveResult, Loaded, StateMachine};
use crate::server::clock::{Clock, Timestamp};
use crate::server::domain::Identity;
use crate::server::store::StoreError;

const REPLY_TIMEOUT: Duration = Duration::from_secs(4);

/// A committed state, and who is connected to it through any server.
pub struct Snapshot<M: StateMachine> {
    pub state: M,
    pub presence: M::Presence,
    pub view: M::View,
}

pub(super) type Reply<T, M> = oneshot::Sender<LiveResult<T, M>>;

/// Whoever gets an error logs it. If they have stopped waiting, its cause is logged here.
pub(super) fn answer<T, R>(reply: oneshot::Sender<Result<T, Error<R>>>, result: Result<T, Error<R>>) {
    if let Err(Err(Error::Store(error))) = reply.send(result) {
        tracing::error!("the database failed: {error}");
    }
}

pub(super) enum Request<M: StateMachine> {
    Get(Arc<Identity>, Reply<Arc<Snapshot<M>>, M>),
    Cached(Arc<Identity>, Reply<Arc<Snapshot<M>>, M>),
    Apply(Arc<Identity>, M::Action, Reply<Arc<Snapshot<M>>, M>),
    Subscribe(Arc<Identity>, Arrival, Reply<Subscription<M>, M>),
    Tell(News<M>),
}

/// What a task is told, with no reply.
pub(super) enum News<M: StateMachine> {
    Unsubscribe(M::Seat),
    Refresh(Box<Loaded<M>>),
    /// A read did not find the state, which may have been deleted.
    MaybeDeleted,
    /// Has the task look at its deadline again.
    Wake,
    /// This visitor has sent something that asks nothing of the task, such as a pong.
    Heard(Arc<Identity>),
}

impl<M: StateMachine> Request<M> {
    pub fn visitor(&self) -> Option<&Identity> {
        match self {
            Self::Get(visitor, _)
            | Self::Cached(visitor, _)
            | Self::Apply(visitor, ..)
            | Self::Subscribe(visitor, ..)
            | Self::Tell(News::Heard(visitor)) => Some(visitor),
            Self::Tell(_) => None,
        }
    }

    pub fn is_abandoned(&self) -> bool {
        match self {
            Self::Get(_, reply) | Self::Cached(_, reply) | Self::Apply(_, _, reply) => reply.is_closed(),
            Self::Subscribe(_, _, reply) => reply.is_closed(),
            Self::Tell(_) => false,
        }
    }

    pub fn fail(self, error: Error<M::Refusal>) {
        match self {
            Self::Get(_, reply) | Self::Cached(_, reply) | Self::Apply(_, _, reply) => {
                answer(reply, Err(error))
            }
            Self::Subscribe(_, _, reply) => answer(reply, Err(error)),
            Self::Tell(_) => {}
        }
    }
}

pub(super) struct Message<M: StateMachine> {
    pub request: Request<M>,
    pub sent_at: Instant,
    /// The same moment as a time of day, to set against a deadline.
    pub arrived: Timestamp,
    /// The sender's, so that whatever is logged on its behalf carries its request's id.
    pub span: Span,
    /// Keeps this task the only one for its code until the message has been dealt with.
    pub handle: Handle<M>,
}

/// A task runs for as long as one of these exists.
///
/// Its queue needs no bound of its own: each connection waits for one answer at a time.
#[derive(Clone)]
pub struct Handle<M: StateMachine> {
    pub(super) sender: mpsc::UnboundedSender<Box<Message<M>>>,
    pub(super) clock: Clock,
}

impl<M: StateMachine> Handle<M> {
    /// The state as it is now, with every change that any server has committed.
    pub async fn get(&self, visitor: &Arc<Identity>) -> LiveResult<Arc<Snapshot<M>>, M> {
        self.call(|reply| Request::Get(visitor.clone(), reply)).await
    }

    /// The task's copy, which may be a moment behind another server's.
    pub async fn cached(&self, visitor: &Arc<Identity>) -> LiveResult<Arc<Snapshot<M>>, M> {
        self.call(|reply| Request::Cached(visitor.clone(), reply)).await
    }

    /// The state after `action`, which has been committed.
    pub async fn act(&self, visitor: &Arc<Identity>, action: M::Action) -> LiveResult<Arc<Snapshot<M>>, M> {
        self.call(|reply| Request::Apply(visitor.clone(), action, reply)).await
    }

    /// Counts `visitor` as present, and follows the changes. Call [`Self::get`] first, for a fresh copy.
    pub async fn subscribe(
        &self,
        visitor: &Arc<Identity>,
        arrival: Arrival,
    ) -> LiveResult<Subscription<M>, M> {
        self.call(|reply| Request::Subscribe(visitor.clone(), arrival, reply)).await
    }

    async fn call<T>(&self, request: impl FnOnce(Reply<T, M>) -> Request<M>) -> LiveResult<T, M> {
        let (reply, answered) = oneshot::channel();
        let sent_at = self.send(request(reply));
        let result = timeout_at(sent_at + REPLY_TIMEOUT, answered).await.map_err(|_| StoreError::Timeout)?;
        result.map_err(|_| StoreError::Interrupted)?
    }

    pub(super) fn tell(&self, news: News<M>) {
        self.send(Request::Tell(news));
    }

    fn send(&self, request: Request<M>) -> Instant {
        let sent_at = Instant::now();
        let arrived = self.clock.now();
        let message = Message { request, sent_at, arrived, span: Span::current(), handle: self.clone() };
        // If the task has panicked, the message is dropped, and with it any reply.
        _ = self.sender.send(Box::new(message));
        sent_at
    }
}

/// The presence of one socket or one polling visitor, which ends when this is dropped.
pub struct Subscription<M: StateMachine> {
    pub seat: M::Seat,
    pub visitor: Arc<Identity>,
    pub handle: Handle<M>,
    /// Ends if the task dies, or its state is deleted.
    pub updates: watch::Receiver<Arc<Snapshot<M>>>,
}

impl<M: StateMachine> Subscription<M> {
    /// From when the state waits to hear from this visitor.
    pub fn awaited_from(&self) -> Option<Timestamp> {
        self.updates.borrow().state.awaits(&self.visitor)
    }

    /// Tells the task that the visitor has been heard from, if it is waiting for that.
    pub fn note_heard(&self) {
        if self.awaited_from().is_some_and(|from| from <= self.handle.clock.now()) {
            self.handle.tell(News::Heard(self.visitor.clone()));
        }
    }
}

impl<M: StateMachine> Drop for Subscription<M> {
    fn drop(&mut self) {
        self.handle.tell(News::Unsubscribe(self.seat));
    }
}
