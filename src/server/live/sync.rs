//! Brings the tasks up to date with changes that were made elsewhere, and with outages.

use std::sync::Arc;

use super::handle::News;
use super::{Registry, StateMachine, Storage};
use crate::server::clock::Timestamp;
use crate::server::input::Code;
use crate::server::store::{KEYS_PER_READ, StoreResult};

impl<M: StateMachine, S: Storage<M>> Registry<M, S> {
    /// Reads those of `codes` that have a task here, and hands each to its task.
    pub async fn refresh(&self, mut codes: Vec<Code>) -> StoreResult<()> {
        codes.retain(|code| self.running().contains_key(code));
        codes.sort_unstable();
        codes.dedup();
        for codes in codes.chunks(KEYS_PER_READ) {
            let mut found = self.storage.read(codes).await?;
            for &code in codes {
                let Some(handle) = self.find(code) else { continue };
                match found.remove(&code) {
                    Some(Ok(loaded)) => handle.tell(News::Refresh(Box::new(loaded))),
                    Some(Err(error)) => tracing::error!("{error}"),
                    None => handle.tell(News::MaybeDeleted),
                }
            }
        }
        Ok(())
    }

    /// Starts or wakes the task of each state that runs unattended, and last changed by `changed_by`.
    pub async fn wake_unattended(self: &Arc<Self>, changed_by: Timestamp) -> StoreResult<()> {
        for code in self.storage.unattended(changed_by).await? {
            self.wake(code);
        }
        Ok(())
    }

    /// Has this server keep the state's deadline.
    pub fn wake(self: &Arc<Self>, code: Code) {
        self.handle(code).tell(News::Wake);
    }

    pub async fn refresh_all(&self) -> StoreResult<()> {
        let codes = self.running().keys().copied().collect();
        self.refresh(codes).await
    }
}
