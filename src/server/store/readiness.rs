//! Whether a game could be played just now.

use std::collections::HashMap;

use super::{Loader, Store, StoreResult, Writer};

/// However many ask, one check runs at a time.
pub struct Readiness(Loader<(), ()>);

impl Readiness {
    pub fn start(store: &Store, writer: &Writer) -> Self {
        let (store, writer) = (store.clone(), writer.clone());
        Self(Loader::start(move |_| {
            let (store, writer) = (store.clone(), writer.clone());
            async move {
                let (probed, checked) = tokio::join!(store.probe(), writer.check());
                probed.and(checked).map(|()| HashMap::new())
            }
        }))
    }

    /// Checks that the database takes a write, and that the writer of moves reaches it.
    pub async fn check(&self) -> StoreResult<()> {
        self.0.load(()).await.map(drop)
    }
}

impl Store {
    /// Only a real write shows that the disk is not full.
    async fn probe(&self) -> StoreResult<()> {
        let write = "INSERT INTO probes (id, total) VALUES (1, 1)
                     ON CONFLICT (id) DO UPDATE SET total = probes.total + 1";
        self.priority_db().await?.execute(sql!(write)).await.map(drop)
    }
}
