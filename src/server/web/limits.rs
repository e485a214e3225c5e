//! The limits that each server keeps for itself, in bounded memory.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ipnet::IpNet;
use tokio::time::Instant;

use super::Problem;
use super::address::overlaps;
use crate::server::clock::Clock;
use crate::server::config::Config;

/// Descriptors kept back for the database, mail and files.
const SPARE_DESCRIPTORS: usize = 64;
/// Addresses remembered by one limiter, at about 50 bytes each.
const MAX_ADDRESSES: usize = 100_000;
/// How many times the usual limits an address in a shared network gets.
const SHARED_NETWORK_FACTOR: u32 = 10;
const WARNINGS: Rate = Rate::new(1, Duration::from_mins(1));

pub struct Limits {
    pub requests: Limiter,
    /// Sign-ups, resends and forgotten passwords.
    pub mail_requests: Limiter,
    /// Every request that checks or chooses a password, and changes of name.
    pub password_attempts: Limiter,
    pub wrong_codes: Limiter,
    pub exports: Limiter,
    pub connections: Slots,
    pub sockets: Slots,
    clock: Clock,
    warned_until: Mutex<Instant>,
}

impl Limits {
    pub fn new(config: &Config, clock: &Clock) -> Self {
        let shared = SharedNetworks(config.shared_networks.as_slice().into());
        let limiter = |name, burst, window| Limiter {
            name,
            rate: config.rate_limits.then(|| Rate::new(burst, window)),
            shared: shared.clone(),
            clock: clock.clone(),
            addresses: Mutex::default(),
        };
        let descriptors = rlimit::increase_nofile_limit(u64::MAX).map_or(usize::MAX, |limit| limit as usize);
        let connections = descriptors.saturating_sub(SPARE_DESCRIPTORS).max(16);
        // Some connections are kept for plain requests, so that a full site can still say that it is full.
        let sockets = config.max_sockets.min(connections - (connections / 4).min(1_000));
        if sockets < config.max_sockets {
            tracing::debug!("the limit on open files leaves room for {sockets} sockets");
        }
        let slots =
            |name, total, each| Slots::new(name, total, config.rate_limits.then_some(each), shared.clone());
        // Behind one address, 200 players each have a browser's six connections, and up to three sockets.
        Self {
            requests: limiter("requests", 6_000, Duration::from_secs(30)),
            mail_requests: limiter("requests for mail", 120, Duration::from_hours(1)),
            password_attempts: limiter("password checks", 300, Duration::from_mins(5)),
            wrong_codes: limiter("wrong room codes", 60, Duration::from_mins(1)),
            exports: limiter("exports", 12, Duration::from_hours(1)),
            connections: slots("connections", connections.min(sockets.saturating_add(10_000)), 2_000),
            sockets: slots("sockets", sockets, 600),
            clock: clock.clone(),
            warned_until: Mutex::new(clock.instant()),
        }
    }

    /// Tells the log that an address has met a limit, at most once a minute for them all.
    pub fn warn(&self, limit: &str, address: IpAddr) {
        let mut warned_until = self.warned_until.lock().expect("never poisoned");
        let Ok(until) = WARNINGS.take(*warned_until, self.clock.instant()) else { return };
        *warned_until = until;
        tracing::warn!(
            %address,
            "an address has met its limit on {limit}. If it is a proxy, add it to NOUGHTS_TRUSTED_PROXIES. \
             If many people share it, NOUGHTS_SHARED_NETWORKS raises every limit but that on wrong passwords"
        );
    }
}

#[derive(Clone, Default)]
struct SharedNetworks(Arc<[IpNet]>);

impl SharedNetworks {
    fn factor(&self, address: IpAddr) -> u32 {
        if self.0.iter().any(|range| overlaps(range, address)) { SHARED_NETWORK_FACTOR } else { 1 }
    }
}

/// So many at once, refilled evenly over a window. A user's whole state is one time: when their
/// allowance will be full again.
#[derive(Clone, Copy)]
pub struct Rate {
    interval: Duration,
    window: Duration,
}

impl Rate {
    pub const fn new(burst: u32, window: Duration) -> Self {
        Self { interval: window.checked_div(burst).expect("a burst is at least one"), window }
    }

    fn times(self, factor: u32) -> Self {
        Self { interval: self.interval / factor, ..self }
    }

    /// When the allowance would be full after one more use, or how long to wait for that use.
    pub fn take(self, full_at: Instant, now: Instant) -> Result<Instant, Duration> {
        let full_at = full_at.max(now) + self.interval;
        if full_at <= now + self.window { Ok(full_at) } else { Err(full_at - (now + self.window)) }
    }
}

/// A rate for each address.
pub struct Limiter {
    name: &'static str,
    rate: Option<Rate>,
    shared: SharedNetworks,
    clock: Clock,
    addresses: Mutex<Addresses>,
}

type Addresses = HashMap<IpAddr, Instant>;

impl Limiter {
    pub fn take(&self, address: IpAddr) -> Result<(), Problem> {
        let mut addresses = self.addresses.lock().expect("never poisoned");
        let Some(full_at) = self.after_one_more(&addresses, address)? else { return Ok(()) };
        if addresses.len() >= MAX_ADDRESSES {
            forget_the_least_indebted(&mut addresses);
        }
        addresses.insert(address, full_at);
        Ok(())
    }

    /// Whether [`Self::take`] would succeed.
    pub fn check(&self, address: IpAddr) -> Result<(), Problem> {
        self.after_one_more(&self.addresses.lock().expect("never poisoned"), address).map(drop)
    }

    fn after_one_more(&self, addresses: &Addresses, address: IpAddr) -> Result<Option<Instant>, Problem> {
        let Some(rate) = self.rate else { return Ok(None) };
        let now = self.clock.instant();
        let full_at = addresses.get(&address).copied().unwrap_or(now);
        let taken = rate.times(self.shared.factor(address)).take(full_at, now);
        taken.map(Some).map_err(|wait| Problem::rate_limited(self.name, wait))
    }
}

fn forget_the_least_indebted(addresses: &mut Addresses) {
    let mut times: Vec<_> = addresses.values().copied().collect();
    let (_, &mut median, _) = times.select_nth_unstable(addresses.len() / 2);
    addresses.retain(|_, full_at| *full_at > median);
}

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
    fn new(name: &'static str, total: usize, each: Option<u32>, shared: SharedNetworks) -> Self {
        Self(Arc::new(Mutex::new(Taken { name, free: total, each, shared, by_address: HashMap::new() })))
    }

    pub fn take(&self, address: Option<IpAddr>) -> Result<Slot, Problem> {
        let Taken { name, free, each, shared, by_address } = &mut *self.0.lock().expect("never poisoned");
        let site_is_full = || Problem::unavailable("This site is full just now. Try again in a moment.");
        let left = free.checked_sub(1).ok_or_else(site_is_full)?;
        if let Some(address) = address {
            let held = by_address.entry(address).or_default();
            if each.is_some_and(|each| *held >= each * shared.factor(address)) {
                return Err(Problem::rate_limited(name, Duration::from_secs(5)).saying(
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limiter_stays_bounded_and_remembers_the_worst_offender() {
        let rate = Some(Rate::new(2, Duration::from_hours(1)));
        let limiter = Limiter {
            name: "tries",
            rate,
            shared: SharedNetworks::default(),
            clock: Clock::default(),
            addresses: Mutex::default(),
        };
        let offender = IpAddr::from([192, 0, 2, 1]);
        assert!(limiter.take(offender).is_ok() && limiter.take(offender).is_ok());

        for number in 0..3 * MAX_ADDRESSES as u32 {
            assert!(limiter.take(number.to_be_bytes().into()).is_ok());
        }

        assert!(limiter.addresses.lock().unwrap().len() <= MAX_ADDRESSES);
        assert!(limiter.take(offender).is_err());
    }
}
