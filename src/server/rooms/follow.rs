//! Brings the rooms in memory up to date with changes that were made elsewhere.

use super::Rooms;
use super::handle::Request;
use super::registry::read;
use crate::server::input::Code;
use crate::server::store::{KEYS_PER_READ, StoreResult};

impl Rooms {
    /// Reads those of `codes` that are in memory, and hands each to its task.
    pub async fn refresh(&self, mut codes: Vec<Code>) -> StoreResult<()> {
        {
            let live = self.live();
            codes.retain(|code| live.contains_key(code));
        }
        codes.sort_unstable();
        codes.dedup();
        for codes in codes.chunks(KEYS_PER_READ) {
            for reading in read(&self.store, codes).await?.into_values().flatten() {
                if let Some(room) = self.running(reading.room.code) {
                    room.tell(Request::Adopt(Box::new(reading)));
                }
            }
        }
        Ok(())
    }

    pub async fn refresh_all(&self) -> StoreResult<()> {
        let codes = self.live().keys().copied().collect();
        self.refresh(codes).await
    }
}
