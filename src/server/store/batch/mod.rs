//! Commits a batch of saves, each a compare-and-swap on the room's version.

mod postgres;
mod sqlite;

use std::collections::HashSet;

use super::db::{Connection, Db, PATIENCE, Pool};
use super::open::pool_of;
use super::{Save, Store, StoreError, StoreResult};
use crate::server::input::Code;

/// Holds a connection of its own, so that no flood of other requests can keep a move waiting.
pub struct Batcher {
    store: Store,
    db: Option<Db>,
}

impl Batcher {
    pub fn new(store: &Store) -> Self {
        Self { store: store.clone(), db: None }
    }

    pub fn is_connected(&self) -> bool {
        self.db.is_some()
    }

    /// Commits the saves whose swap succeeds, and gives their codes.
    pub async fn write(&mut self, saves: &[Save]) -> StoreResult<HashSet<Code>> {
        let written = self.try_write(saves).await;
        if written.is_err() {
            self.store.feed.change_own_mark();
        }
        written
    }

    async fn try_write(&mut self, saves: &[Save]) -> StoreResult<HashSet<Code>> {
        let mut db = match self.db.take() {
            Some(db) => db,
            None => self.connect().await?,
        };
        db.allow(PATIENCE);
        let written = if let Connection::Postgres(connection) = &mut db.connection {
            let mark = self.store.feed.own_mark();
            let written = tokio::time::timeout(PATIENCE, postgres::write(connection, saves, &mark)).await;
            written.map_err(|_| StoreError::Timeout)??
        } else {
            db = db.begin().await?;
            sqlite::write(&mut db, saves).await?
        };
        self.db = Some(db);
        Ok(written)
    }

    async fn connect(&self) -> StoreResult<Db> {
        let pool = match &self.store.pool {
            Pool::Postgres(pool) => {
                let options = (*pool.connect_options()).clone().application_name("noughts writer").options([
                    // A batch that we have given up on should not wait on for its locks.
                    ("statement_timeout", "5s"),
                ]);
                Pool::Postgres(pool_of(1).connect_lazy_with(options))
            }
            Pool::Sqlite(pool) => {
                Pool::Sqlite(pool_of(1).connect_lazy_with((*pool.connect_options()).clone()))
            }
        };
        let mut db = pool.acquire().await?;
        db.discard();
        Ok(db)
    }
}
