//! State that people change and watch together, a room or a tournament: a pure [`StateMachine`] inside a
//! task that applies an event, saves the result, and only then publishes it.

mod deadline;
mod edit;
mod handle;
mod health;
mod presence;
mod registry;
mod save;
mod sync;
mod task;

use std::collections::HashMap;
use std::net::IpAddr;
use std::ops::Add;
use std::sync::Arc;

pub use edit::{Editable, edit};
pub use handle::{Handle, Snapshot, Subscription};
pub use health::{Health, STALL};
pub use presence::SharedPresence;
pub use registry::Registry;
use tokio::time::Instant;
use tokio_util::task::TaskTracker;

use super::clock::{Clock, Time, Timestamp};
use super::domain::Identity;
use super::input::Code;
use super::store::{PresenceRow, Saved, Store, StoreError, StoreResult};

/// What the tasks of every kind share on one server.
#[derive(Clone)]
pub struct Runtime {
    pub clock: Clock,
    pub health: Arc<Health>,
    pub presence: Arc<SharedPresence>,
    /// Lets a stop wait for the saves in flight.
    tasks: TaskTracker,
}

impl Runtime {
    pub fn new(store: &Store, clock: &Clock, tasks: &TaskTracker) -> Self {
        Self {
            clock: clock.clone(),
            health: Arc::new(Health::new(clock.clone())),
            presence: Arc::new(SharedPresence::new(store.clone(), clock.clone())),
            tasks: tasks.clone(),
        }
    }
}

/// Rules with no I/O and no clock.
pub trait StateMachine: Clone + PartialEq + Send + Sync + 'static {
    type Action: Send + Sync;
    type Refusal: Clone + Send + Sync;
    /// A visitor's place, by which their connections are counted.
    type Seat: Copy + Send + Sync;
    type Presence: Clone
        + Default
        + PartialEq
        + Add<Output = Self::Presence>
        + Into<PresenceRow>
        + Send
        + Sync;
    /// What subscribers are told, made once for them all.
    type View: PartialEq + Send + Sync;

    /// How many waiting requests the task takes at once. Their actions share one save, after the others are answered.
    const BATCH: usize;

    /// Rises with each change.
    fn version(&self) -> i64;
    /// When [`Event::Deadline`] is next due, if nobody is heard from.
    fn deadline(&self, presence: &Self::Presence, time: Time) -> Option<Timestamp>;
    /// From when it waits to hear from the visitor. Their sockets are pinged and their polls answered then, and
    /// whatever they send is an [`Event::Deadline`] too.
    fn awaits(&self, _visitor: &Identity) -> Option<Timestamp> {
        None
    }
    /// Whether that deadline must be kept even while nobody is connected.
    fn runs_unattended(&self) -> bool;
    /// The next version, or `None` if the event is allowed and changes nothing.
    fn apply(&self, event: &Event<Self::Action>, time: Time) -> Result<Option<Self>, Self::Refusal>;
    /// A further version that follows from the events of one save, as a tournament's pairings do.
    fn settle(&self, _presence: &Self::Presence, _time: Time) -> Option<Self> {
        None
    }
    /// The seat of a visitor who connects.
    fn admit(
        &self,
        visitor: &Identity,
        arrival: Arrival,
        presence: &Self::Presence,
    ) -> Result<Self::Seat, Self::Refusal>;
    fn count_connections(presence: &mut Self::Presence, seat: Self::Seat, change: i64);
    fn view(&self, presence: &Self::Presence) -> Self::View;
}

/// How a visitor connects.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub address: IpAddr,
    /// Only to watch a tournament, as a projector does, even if they play in it.
    pub is_watching: bool,
}

pub enum Event<A> {
    Action(Arc<Identity>, A),
    /// `heard_at` is when a visitor whom the state [awaits](StateMachine::awaits) was heard from.
    Deadline {
        heard_at: Option<Timestamp>,
    },
}

/// Where the states of one kind are kept.
pub trait Storage<M: StateMachine>: Send + Sync + 'static {
    /// Those of `codes` that exist. One that is damaged fails no other.
    fn read(&self, codes: &[Code]) -> impl Future<Output = StoreResult<Found<M>>> + Send;
    /// Replaces `previous` if the database still holds that version, and notifies the other servers.
    fn save(&self, previous: &M, next: &M) -> impl Future<Output = StoreResult<Saved>> + Send;
    /// The codes of the states that [run unattended](StateMachine::runs_unattended), and last changed by `changed_by`.
    fn unattended(&self, changed_by: Timestamp) -> impl Future<Output = StoreResult<Vec<Code>>> + Send;
    /// Whether a save would get through just now. Only a state whose deadline can cost someone a game need ask.
    fn check(&self) -> impl Future<Output = StoreResult<()>> + Send {
        std::future::ready(Ok(()))
    }
}

pub type Found<M> = HashMap<Code, StoreResult<Loaded<M>>>;

/// A state as the database held it at `read_at` or later.
#[derive(Clone)]
pub struct Loaded<M: StateMachine> {
    pub state: M,
    /// Who is connected through other servers.
    pub elsewhere: M::Presence,
    pub read_at: Instant,
}

#[derive(Clone)]
pub enum Error<R> {
    NotFound,
    Refused(R),
    /// After an action, its outcome is unknown.
    Store(StoreError),
}

pub type LiveResult<T, M> = Result<T, Error<<M as StateMachine>::Refusal>>;

impl<R> From<StoreError> for Error<R> {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}
