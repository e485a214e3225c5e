//! Requests that come at the same time go to the database as one statement.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::{StoreError, StoreResult};

pub const KEYS_PER_READ: usize = 512;
const ANSWER_TIMEOUT: Duration = Duration::from_secs(4);

type Job<K, V> = (K, oneshot::Sender<StoreResult<Option<V>>>);

/// Runs one statement at a time, for whatever keys are waiting, with no timer. So a crowd takes one
/// connection and few round trips, and someone alone waits for nothing.
///
/// Each caller waits for its answer, which bounds the queue.
#[derive(Clone)]
pub struct Batcher<K, V>(mpsc::UnboundedSender<Job<K, V>>);

impl<K: Clone + Eq + Hash + Send + 'static, V: Clone + Send + 'static> Batcher<K, V> {
    /// Starts a task that calls `run_batch` with `source` and at least one key, until the batcher is dropped.
    pub fn start<S, F>(source: S, run_batch: fn(S, Vec<K>) -> F) -> Self
    where
        S: Clone + Send + 'static,
        F: Future<Output = StoreResult<HashMap<K, V>>> + Send + 'static,
    {
        let (sender, mut queue) = mpsc::unbounded_channel::<Job<K, V>>();
        tokio::spawn(async move {
            let mut jobs = Vec::new();
            while queue.recv_many(&mut jobs, KEYS_PER_READ).await > 0 {
                jobs.retain(|(_, reply)| !reply.is_closed());
                if jobs.is_empty() {
                    continue;
                }
                let found =
                    run_batch(source.clone(), jobs.iter().map(|(key, _)| key.clone()).collect()).await;
                for (key, reply) in jobs.drain(..) {
                    let value = found.as_ref().map(|found| found.get(&key).cloned());
                    _ = reply.send(value.map_err(Clone::clone));
                }
            }
        });
        Self(sender)
    }

    /// The value for `key`, from a statement that began after this call.
    pub async fn run(&self, key: K) -> StoreResult<Option<V>> {
        let (reply, answer) = oneshot::channel();
        _ = self.0.send((key, reply));
        timeout(ANSWER_TIMEOUT, answer).await?.unwrap_or(Err(StoreError::Interrupted))
    }
}
