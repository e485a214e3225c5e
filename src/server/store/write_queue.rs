//! The order of this process's writes to SQLite.
//!
//! SQLite lets in one writer at a time, and has the others sleep and try again. On a slow disk, one of them can lose
//! that race for seconds.

use std::sync::Arc;

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::timeout;

use super::StoreResult;
use super::db::STATEMENT_TIMEOUT;

/// First come, first served, as tokio's mutex is.
#[derive(Clone, Default)]
pub struct WriteQueue(Arc<Mutex<Writes>>);

#[derive(Default)]
pub struct Writes {
    /// Whether one has failed since the readiness check last looked.
    pub has_failed: bool,
}

/// The next writer waits until this is dropped.
pub type Turn = OwnedMutexGuard<Writes>;

impl WriteQueue {
    pub async fn wait_for_turn(&self) -> StoreResult<Turn> {
        Ok(timeout(STATEMENT_TIMEOUT, self.0.clone().lock_owned()).await?)
    }
}
