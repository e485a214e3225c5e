//! Whether a game could be played just now.

use std::collections::HashMap;
use std::sync::Arc;

use super::live::Health;
use super::store::{Batcher, Store, StoreResult, Writer};

/// However many ask, one check runs at a time.
#[derive(Clone)]
pub struct Readiness(Batcher<(), ()>);

impl Readiness {
    pub fn start(store: &Store, writer: &Writer, health: &Arc<Health>) -> Self {
        let parts = (store.clone(), writer.clone(), health.clone());
        Self(Batcher::start(parts, |(store, writer, health), _| async move {
            let (probed, checked) = tokio::join!(store.probe(), health.watch_commit(writer.check()));
            probed.and(checked).map(|()| HashMap::new())
        }))
    }

    /// Checks that the database takes a write, and that the writer of moves reaches it.
    pub async fn check(&self) -> StoreResult<()> {
        self.0.run(()).await.map(drop)
    }
}
