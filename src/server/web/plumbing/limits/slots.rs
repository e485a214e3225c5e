//! Caps on what is open at once, which refuse the newest.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::server::web::plumbing::Problem;

#[derive(Clone)]
pub struct Slots(Arc<Mutex<Taken>>);

struct Taken {
    capacity: usize,
    count: usize,
    by_address: HashMap<IpAddr, usize>,
}

/// Gives its place back when dropped.
pub struct Slot(Slots, Option<IpAddr>);

impl Slots {
    pub(super) fn new(capacity: usize) -> Self {
        Self(Arc::new(Mutex::new(Taken { capacity, count: 0, by_address: HashMap::new() })))
    }

    pub fn free(&self) -> usize {
        let taken = self.lock();
        taken.capacity.saturating_sub(taken.count)
    }

    pub fn take(&self) -> Result<Slot, Problem> {
        let mut taken = self.lock();
        if taken.count >= taken.capacity {
            return Err(Problem::unavailable("This site is full just now. Try again in a moment."));
        }
        taken.count += 1;
        Ok(Slot(self.clone(), None))
    }

    /// Takes one even if none is free.
    pub(super) fn force(&self) -> Slot {
        self.lock().count += 1;
        Slot(self.clone(), None)
    }

    /// Takes one, unless `address` has `most` already.
    pub(super) fn take_for(&self, address: IpAddr, most: usize) -> Result<Slot, Problem> {
        let mut slot = self.take()?;
        let mut taken = self.lock();
        let held = taken.by_address.entry(address).or_default();
        if *held >= most {
            let detail = "Too many people are watching from your network. Close some tabs, and try again.";
            return Err(Problem::rate_limited("spectators", Duration::from_secs(5)).with_detail(detail));
        }
        *held += 1;
        slot.1 = Some(address);
        Ok(slot)
    }

    fn lock(&self) -> MutexGuard<'_, Taken> {
        self.0.lock().expect("never poisoned")
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut taken = self.0.lock();
        taken.count -= 1;
        if let Some(address) = self.1 {
            match taken.by_address.get_mut(&address) {
                Some(held) if *held > 1 => *held -= 1,
                _ => drop(taken.by_address.remove(&address)),
            }
        }
    }
}
