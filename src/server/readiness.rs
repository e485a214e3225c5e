//! Whether a game could be played just now.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;

use super::clock::Timestamp;
use super::live::Health;
use super::store::{Batcher, Store, StoreResult, Writer};

/// SQLite often lives on an SD card, which a write for every health check would wear out.
const SQLITE_PROBE_INTERVAL: Duration = Duration::from_mins(15);

/// However many ask, one check runs at a time.
#[derive(Clone)]
pub struct Readiness(Batcher<(), ()>);

struct Checker {
    store: Store,
    writer: Writer,
    health: Arc<Health>,
    /// When a test write last succeeded.
    probed_at: Mutex<Timestamp>,
}

impl Readiness {
    pub fn start(store: &Store, writer: &Writer, health: &Arc<Health>) -> Self {
        let (store, writer, health) = (store.clone(), writer.clone(), health.clone());
        let checker = Arc::new(Checker { store, writer, health, probed_at: Mutex::default() });
        Self(Batcher::start(checker, |checker, _| async move {
            let (probed, checked) =
                tokio::join!(checker.probe(), checker.health.watch_commit(checker.writer.check()));
            probed.and(checked).map(|()| HashMap::new())
        }))
    }

    /// Checks that the database takes a write, and that the writer of moves reaches it.
    pub async fn check(&self) -> StoreResult<()> {
        self.0.run(()).await.map(drop)
    }
}

impl Checker {
    /// On SQLite, a recent test write stands until any write fails. The writer's check still takes the write lock.
    async fn probe(&self) -> StoreResult<()> {
        let mut probed_at = self.probed_at.lock().await;
        let now = self.health.time().now;
        let is_recent = (*probed_at..*probed_at + SQLITE_PROBE_INTERVAL).contains(&now);
        if self.store.is_postgres() || self.store.take_write_failure().await? || !is_recent {
            self.store.probe().await?;
            *probed_at = now;
        }
        Ok(())
    }
}
