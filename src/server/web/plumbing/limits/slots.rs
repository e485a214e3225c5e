//! Caps on connections and sockets.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::SharedNetworks;
use crate::server::web::plumbing::Problem;

/// A cap on things open at once, in all and for each address.
#[derive(Clone)]
pub struct Slots(Arc<Mutex<Taken>>);

struct Taken {
    name: &'static str,
    free: usize,
    each: Option<u32>,
    shared: SharedNetworks,
    by_address: HashMap<IpAddr, u32>,
}

/// Gives its place back when dropped.
pub struct Slot(Slots, Option<IpAddr>);

impl Slots {
    pub(super) fn new(name: &'static str, total: usize, each: Option<u32>, shared: SharedNetworks) -> Self {
        Self(Arc::new(Mutex::new(Taken { name, free: total, each, shared, by_address: HashMap::new() })))
    }

    pub fn take(&self, address: Option<IpAddr>) -> Result<Slot, Problem> {
        let Taken { name, free, each, shared, by_address } = &mut *self.0.lock().expect("never poisoned");
        let site_is_full = || Problem::unavailable("This site is full just now. Try again in a moment.");
        let left = free.checked_sub(1).ok_or_else(site_is_full)?;
        if let Some(address) = address {
            let held = by_address.entry(address).or_default();
            if each.is_some_and(|each| *held >= each * shared.factor(address)) {
                return Err(Problem::rate_limited(name, Duration::from_secs(5)).with_detail(
                    "Too many connections are open from your network. Close some tabs, and try again.",
                ));
            }
            *held += 1;
        }
        *free = left;
        Ok(Slot(self.clone(), address))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut taken = self.0.0.lock().expect("never poisoned");
        taken.free += 1;
        if let Some(address) = self.1 {
            match taken.by_address.get_mut(&address) {
                Some(held) if *held > 1 => *held -= 1,
                _ => drop(taken.by_address.remove(&address)),
            }
        }
    }
}
