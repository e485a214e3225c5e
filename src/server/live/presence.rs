//! Tells the other servers who is connected here.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::Notify;

use crate::server::clock::Clock;
use crate::server::input::Code;
use crate::server::store::{PresenceRow, Store, StoreResult};

/// A dead server's players show as away after at most `LEASE + RENEW_INTERVAL`.
const LEASE: Duration = Duration::from_secs(15);
const RENEW_INTERVAL: Duration = Duration::from_secs(4);
const ROWS_PER_WRITE: usize = 512;
/// A crowd that reconnects is thus written in few batches, with both seats of a room together.
const PAUSE_BETWEEN_WRITES: Duration = Duration::from_millis(100);

pub struct SharedPresence {
    store: Store,
    clock: Clock,
    counts: Mutex<Counts>,
    changed: Notify,
}

#[derive(Default)]
struct Counts {
    here: HashMap<Code, PresenceRow>,
    unwritten: HashSet<Code>,
}

impl SharedPresence {
    pub fn new(store: Store, clock: Clock) -> Self {
        Self { store, clock, counts: Mutex::default(), changed: Notify::new() }
    }

    pub fn get(&self, code: Code) -> Option<PresenceRow> {
        self.counts().here.get(&code).cloned()
    }

    /// `None` if nobody is connected here.
    pub fn set(&self, code: Code, here: Option<PresenceRow>) {
        let mut counts = self.counts();
        match here {
            Some(row) => counts.here.insert(code, row),
            None => counts.here.remove(&code),
        };
        if self.store.is_postgres() {
            counts.unwritten.insert(code);
            self.changed.notify_one();
        }
    }

    fn take_unwritten(&self) -> Vec<(Code, Option<PresenceRow>)> {
        let Counts { here, unwritten } = &mut *self.counts();
        let some: Vec<_> = unwritten.extract_if(|_| true).take(ROWS_PER_WRITE).collect();
        if !unwritten.is_empty() {
            self.changed.notify_one();
        }
        some.into_iter().map(|code| (code, here.get(&code).cloned())).collect()
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().expect("never poisoned")
    }

    /// Keeps this server's lease and presence rows current. It never returns while servers can share.
    pub async fn run(&self) {
        if !self.store.is_postgres() {
            return;
        }
        loop {
            let mut renewal = std::pin::pin!(self.clock.sleep(RENEW_INTERVAL));
            let mut written = self.renew_lease().await;
            while written.is_ok() {
                written = self.write().await;
                tokio::select! {
                    biased;
                    () = &mut renewal => break,
                    () = self.changed.notified() => {}
                }
            }
            if let Err(error) = written {
                tracing::warn!("cannot record who is connected: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }

    /// Shows everyone who was connected here as away, without waiting for the lease to run out.
    pub async fn withdraw(&self) -> StoreResult<()> {
        if self.store.is_postgres() { self.store.give_up_lease().await } else { Ok(()) }
    }

    async fn renew_lease(&self) -> StoreResult<()> {
        let now = self.clock.now();
        let renewed = self.store.renew_lease(now + LEASE).await;
        if !matches!(renewed, Ok(true)) {
            let Counts { here, unwritten } = &mut *self.counts();
            unwritten.extend(here.keys());
        }
        renewed?;
        self.store.expire_leases(now).await
    }

    async fn write(&self) -> StoreResult<()> {
        let rows = self.take_unwritten();
        if rows.is_empty() {
            return Ok(());
        }
        let written = self.store.set_presence(&rows).await;
        if written.is_err() {
            self.counts().unwritten.extend(rows.iter().map(|(code, _)| code));
        }
        tokio::time::sleep(PAUSE_BETWEEN_WRITES).await;
        written
    }
}
