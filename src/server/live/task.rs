//! The task around one state: apply, save, then publish.
//!
//! Its copy may be behind the database, because other servers and the command line write too. A
//! save finds that out by losing its compare-and-swap. An answer that saves nothing, such as a
//! refusal, is given only from a copy that was read after the question came.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::future::OptionFuture;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep};
use tracing::Instrument;

use super::deadline::Timing;
use super::handle::{Handle, Message, News, Request, Snapshot, Subscription, answer};
use super::save::PendingAction;
use super::{Arrival, Error, Event, LiveResult, Loaded, Registry, STALL, StateMachine, Storage};
use crate::server::domain::Identity;
use crate::server::input::Code;
use crate::server::store::StoreError;

/// Between reads after a save with an unknown outcome, and between tries at a deadline.
pub(super) const RETRY_INTERVAL: Duration = Duration::from_millis(500);

type Inbox<M> = mpsc::UnboundedReceiver<Box<Message<M>>>;

/// Runs until no handle is left.
pub async fn run<M: StateMachine, S: Storage<M>>(
    registry: Arc<Registry<M, S>>,
    code: Code,
    mut inbox: Inbox<M>,
) {
    while let Some(first) = inbox.recv().await {
        if first.request.is_abandoned() {
            continue;
        }
        // Boxed here and below, so that an idle task does not carry a query's state.
        match Box::pin(registry.load(code)).await {
            Ok(loaded) => Task::new(registry.clone(), code, loaded).serve(first, &mut inbox).await,
            Err(error) => {
                // It may have a deadline, which nobody else would now keep.
                let is_temporary = !matches!(error, Error::NotFound | Error::Store(StoreError::Corrupt(_)));
                if is_temporary && matches!(first.request, Request::Tell(News::Wake)) {
                    registry.health.needs_wake_up.store(true, Relaxed);
                }
                first.span.clone().in_scope(|| first.request.fail(error));
            }
        }
    }
}

pub(super) struct Task<M: StateMachine, S: Storage<M>> {
    pub(super) registry: Arc<Registry<M, S>>,
    pub(super) code: Code,
    published: watch::Sender<Arc<Snapshot<M>>>,
    pub(super) current: Arc<Snapshot<M>>,
    here: M::Presence,
    elsewhere: M::Presence,
    /// The copy has every change that was committed before this.
    pub(super) read_at: Instant,
    pub(super) in_doubt_until: Option<Instant>,
    is_deleted: bool,
    is_held: bool,
    pub(super) timing: Timing,
}

impl<M: StateMachine, S: Storage<M>> Task<M, S> {
    fn new(registry: Arc<Registry<M, S>>, code: Code, loaded: Loaded<M>) -> Box<Self> {
        let Loaded { state, elsewhere, read_at } = loaded;
        let current = Arc::new(Snapshot { view: state.view(&elsewhere), state, presence: elsewhere.clone() });
        Box::new(Self {
            registry,
            code,
            published: watch::Sender::new(current.clone()),
            current,
            here: M::Presence::default(),
            elsewhere,
            read_at,
            in_doubt_until: None,
            is_deleted: false,
            is_held: false,
            timing: Timing::default(),
        })
    }

    /// Runs until no handle is left, or the state has been deleted.
    async fn serve(mut self: Box<Self>, first: Box<Message<M>>, inbox: &mut Inbox<M>) {
        self.handle(first, inbox).await;
        while !self.is_deleted {
            let timer =
                OptionFuture::from(self.time_to_deadline().map(|span| self.registry.clock.sleep(span)));
            let is_in_doubt = self.in_doubt_until.is_some_and(|until| self.read_at < until);
            // Not biased, so that no stream of requests can hold off the timer.
            tokio::select! {
                message = inbox.recv() => match message {
                    Some(message) => self.handle(message, inbox).await,
                    None => return,
                },
                Some(()) = timer => {
                    Box::pin(self.apply_deadline(None)).await;
                    if !self.current.state.runs_unattended() {
                        self.hold(None);
                    }
                }
                () = async { sleep(RETRY_INTERVAL).await }, if is_in_doubt => drop(self.reload().await),
            }
        }
    }

    /// Deals with `first`, and with the rest of a batch if more messages are waiting.
    async fn handle(&mut self, first: Box<Message<M>>, inbox: &mut Inbox<M>) {
        // The task must not end between these messages and whatever they have started.
        let keeper = first.handle.clone();
        let waiting: Vec<_> = std::iter::from_fn(|| inbox.try_recv().ok()).take(M::BATCH - 1).collect();
        let mut actions = Vec::new();
        for message in std::iter::once(first).chain(waiting) {
            let span = message.span.clone();
            actions.extend(self.answer(message).instrument(span).await);
        }
        self.apply_actions(actions).await;
        self.hold(Some(keeper));
    }

    /// Answers anything but an action, which it gives back.
    async fn answer(&mut self, message: Box<Message<M>>) -> Option<(Event<M::Action>, PendingAction<M>)> {
        let Message { request, sent_at, arrived, span, handle } = *message;
        if let Some(visitor) = request.visitor() {
            self.hear_from(visitor, arrived).await;
        }
        match request {
            // Its sender has gone or been told `unavailable`, and should not see it happen long after.
            _ if request.is_abandoned() => {}
            Request::Get(_, reply) => answer(reply, self.get(sent_at).await),
            Request::Cached(_, reply) => answer(reply, Ok(self.current.clone())),
            Request::Apply(visitor, action, reply) => {
                return Some((Event::Action(visitor, action), PendingAction { reply, sent_at, span }));
            }
            Request::Subscribe(visitor, arrival, reply) => {
                answer(reply, self.subscribe(visitor, arrival, handle))
            }
            Request::Tell(news) => self.hear(news).await,
        }
        None
    }

    /// Stays alive for as long as the state runs unattended.
    fn hold(&mut self, handle: Option<Handle<M>>) {
        let handle = handle.filter(|_| self.current.state.runs_unattended());
        if self.is_held != handle.is_some() {
            self.is_held = handle.is_some();
            self.registry.hold(self.code, handle);
        }
    }

    async fn hear(&mut self, news: News<M>) {
        match news {
            News::Unsubscribe(seat) => self.count_connections(seat, -1),
            News::Refresh(loaded) if !self.is_ahead_of(&loaded) => self.refresh(*loaded),
            // An older version was either overtaken, or the database has been put back. Another read tells which.
            News::Refresh(_) | News::MaybeDeleted => drop(self.reload().await),
            News::Wake | News::Heard(_) => {}
        }
    }

    async fn get(&mut self, sent_at: Instant) -> LiveResult<Arc<Snapshot<M>>, M> {
        if self.read_at < sent_at {
            self.reload().await?;
        }
        Ok(self.current.clone())
    }

    fn subscribe(
        &mut self,
        visitor: Arc<Identity>,
        arrival: Arrival,
        handle: Handle<M>,
    ) -> LiveResult<Subscription<M>, M> {
        let seat =
            self.current.state.admit(&visitor, arrival, &self.current.presence).map_err(Error::Refused)?;
        self.count_connections(seat, 1);
        Ok(Subscription { seat, visitor, handle, updates: self.published.subscribe() })
    }

    fn count_connections(&mut self, seat: M::Seat, change: i64) {
        M::count_connections(&mut self.here, seat, change);
        let is_anyone_here = self.here != M::Presence::default();
        self.registry.presence.set(self.code, is_anyone_here.then(|| self.here.clone().into()));
        self.publish(self.current.state.clone());
    }

    pub(super) async fn reload(&mut self) -> LiveResult<(), M> {
        let started = Instant::now();
        let loaded = Box::pin(self.registry.load(self.code)).await;
        // Any move that has come meanwhile has had to wait for this read.
        if started.elapsed() > STALL {
            self.note_failure();
        }
        self.is_deleted = matches!(loaded, Err(Error::NotFound));
        let loaded = loaded?;
        if self.is_ahead_of(&loaded) {
            // No save of ours was in flight, so the database has been put back. It is still the truth.
            tracing::warn!("the database has gone back to an older version, as after a restore");
        }
        self.refresh(loaded);
        Ok(())
    }

    fn is_ahead_of(&self, loaded: &Loaded<M>) -> bool {
        self.current.state.version() > loaded.state.version()
    }

    /// Takes the state, and who is connected unless a later read has told that. Reads can arrive out of order.
    fn refresh(&mut self, loaded: Loaded<M>) {
        if loaded.read_at > self.read_at {
            self.elsewhere = loaded.elsewhere;
            self.read_at = loaded.read_at;
        }
        if loaded.state != self.current.state || self.presence() != self.current.presence {
            self.publish(loaded.state);
        }
    }

    fn presence(&self) -> M::Presence {
        self.here.clone() + self.elsewhere.clone()
    }

    /// Tells the subscribers, unless they would see no difference.
    pub(super) fn publish(&mut self, state: M) {
        let presence = self.presence();
        let view = state.view(&presence);
        let is_news = state.version() != self.current.state.version() || view != self.current.view;
        self.current = Arc::new(Snapshot { state, presence, view });
        self.published.send_if_modified(|published| {
            *published = self.current.clone();
            is_news
        });
    }
}

impl<M: StateMachine, S: Storage<M>> Drop for Task<M, S> {
    /// Only a panic or a deletion leaves connections counted, or the task held.
    fn drop(&mut self) {
        if self.here != M::Presence::default() {
            self.registry.presence.set(self.code, None);
        }
        self.hold(None);
    }
}
