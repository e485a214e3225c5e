//! The tasks that this server is running, one for each code in use.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

use super::handle::Message;
use super::{
    Error, Handle, Health, LiveResult, Loaded, Runtime, SharedPresence, StateMachine, Storage, task,
};
use crate::server::clock::Clock;
use crate::server::input::Code;
use crate::server::store::{Batcher, StoreResult};

type Running<M> = HashMap<Code, mpsc::WeakUnboundedSender<Box<Message<M>>>>;

pub struct Registry<M: StateMachine, S> {
    pub(super) storage: Arc<S>,
    pub(super) clock: Clock,
    pub(super) health: Arc<Health>,
    pub(super) presence: Arc<SharedPresence>,
    reads: Batcher<Code, StoreResult<Loaded<M>>>,
    running: Mutex<Running<M>>,
    /// Keeps the tasks alive that run unattended. `None` once the server is stopping.
    held: Mutex<Option<HashMap<Code, Handle<M>>>>,
    tasks: TaskTracker,
    gauge: Gauge,
}

impl<M: StateMachine, S: Storage<M>> Registry<M, S> {
    /// `gauge` counts the tasks.
    pub fn new(storage: S, runtime: &Runtime, gauge: Gauge) -> Arc<Self> {
        let Runtime { clock, health, presence, tasks } = runtime.clone();
        let storage = Arc::new(storage);
        let reads =
            Batcher::start(storage.clone(), |storage, codes| async move { storage.read(&codes).await });
        let held = Mutex::new(Some(HashMap::new()));
        Arc::new(Self {
            storage,
            clock,
            health,
            presence,
            reads,
            running: Mutex::default(),
            held,
            tasks,
            gauge,
        })
    }

    /// The code's task, started if need be. Whether anything has that code shows in the first answer.
    pub fn handle(self: &Arc<Self>, code: Code) -> Handle<M> {
        let mut running = self.running();
        if let Some(handle) = self.handle_in(&running, code) {
            return handle;
        }
        let (sender, inbox) = mpsc::unbounded_channel();
        running.insert(code, sender.downgrade());
        drop(running);

        self.gauge.inc();
        let registration = Registration { registry: self.clone(), code };
        self.tasks.spawn(async move {
            task::run(registration.registry.clone(), code, inbox).await;
            drop(registration);
        });
        Handle { sender, clock: self.clock.clone() }
    }

    /// The code's task, if it has one here.
    pub(super) fn find(&self, code: Code) -> Option<Handle<M>> {
        self.handle_in(&self.running(), code)
    }

    fn handle_in(&self, running: &Running<M>, code: Code) -> Option<Handle<M>> {
        let sender = running.get(&code)?.upgrade().filter(|sender| !sender.is_closed())?;
        Some(Handle { sender, clock: self.clock.clone() })
    }

    /// Keeps a task alive though nobody has a handle to it, or stops doing so.
    pub(super) fn hold(&self, code: Code, handle: Option<Handle<M>>) {
        if let Some(held) = &mut *self.held.lock().expect("never poisoned") {
            match handle {
                Some(handle) => held.insert(code, handle),
                None => held.remove(&code),
            };
        }
    }

    /// The codes of the states that this server is running unattended.
    pub fn held_codes(&self) -> Vec<Code> {
        self.held.lock().expect("never poisoned").iter().flat_map(HashMap::keys).copied().collect()
    }

    /// Lets every task end, for a stop. Their deadlines are kept by whichever server next starts.
    pub fn release_all(&self) {
        self.held.lock().expect("never poisoned").take();
    }

    /// Reads one state, together with any others that are wanted just now.
    pub(super) async fn load(&self, code: Code) -> LiveResult<Loaded<M>, M> {
        Ok(self.reads.run(code).await?.ok_or(Error::NotFound)??)
    }

    pub(super) fn running(&self) -> MutexGuard<'_, Running<M>> {
        self.running.lock().expect("never poisoned")
    }
}

/// Takes a task out of the registry when it ends, by a panic or otherwise.
struct Registration<M: StateMachine, S: Storage<M>> {
    registry: Arc<Registry<M, S>>,
    code: Code,
}

impl<M: StateMachine, S: Storage<M>> Drop for Registration<M, S> {
    fn drop(&mut self) {
        self.registry.gauge.dec();
        let mut running = self.registry.running();
        // A successor may have started already.
        if self.registry.handle_in(&running, self.code).is_none() {
            running.remove(&self.code);
        }
    }
}
