//! Caps on what is open at once, in which the newest replaces the oldest.
//!
//! So neither dead connections nor hoarded ones can keep a new one out.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio_util::sync::CancellationToken;

/// For each key, what ends each of its connections, oldest first.
type ByKey<K> = HashMap<K, VecDeque<CancellationToken>>;

#[derive(Clone)]
pub struct Queues<K>(Arc<Mutex<ByKey<K>>>);

/// One connection's place in its key's queue, until this is dropped.
pub struct Place<K: Copy + Eq + Hash> {
    queues: Queues<K>,
    key: K,
    capacity: usize,
    end: CancellationToken,
}

impl<K: Copy + Eq + Hash> Queues<K> {
    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    /// `end` is cancelled once `capacity` newer ones are in the queue.
    pub(super) fn join(&self, key: K, capacity: usize, end: CancellationToken) -> Place<K> {
        let place = Place { queues: self.clone(), key, capacity, end };
        place.renew();
        place
    }

    fn lock(&self) -> MutexGuard<'_, ByKey<K>> {
        self.0.lock().expect("never poisoned")
    }
}

impl<K: Copy + Eq + Hash> Place<K> {
    pub fn key(&self) -> K {
        self.key
    }

    pub fn is_in_queue(&self) -> bool {
        self.queues.lock().get(&self.key).is_some_and(|queue| queue.contains(&self.end))
    }

    /// Makes this the newest.
    pub fn renew(&self) {
        let mut queues = self.queues.lock();
        let queue = queues.entry(self.key).or_default();
        queue.retain(|end| *end != self.end);
        queue.push_back(self.end.clone());
        if queue.len() > self.capacity {
            queue.pop_front().inspect(|oldest| oldest.cancel());
        }
    }

    /// Stops counting, until it is renewed.
    pub fn leave(&self) {
        let mut queues = self.queues.lock();
        let queue = queues.entry(self.key).or_default();
        queue.retain(|end| *end != self.end);
        if queue.is_empty() {
            queues.remove(&self.key);
        }
    }
}

impl<K: Copy + Eq + Hash> Drop for Place<K> {
    fn drop(&mut self) {
        self.leave();
    }
}
