//! The limits that each server keeps for itself, in bounded memory.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Problem;
use crate::server::clock::{Clock, Timestamp};
use crate::server::config::Config;

/// Descriptors kept back for the database, mail and files.
const SPARE_DESCRIPTORS: usize = 64;
/// Addresses remembered by one limiter, at about 40 bytes each.
const MAX_ADDRESSES: usize = 100_000;

pub struct Limits {
    pub requests: Limiter,
    /// Sign-ups, resends and forgotten passwords.
    pub mail_requests: Limiter,
    /// Every request that checks or chooses a password, and changes of name.
    pub password_attempts: Limiter,
    pub wrong_codes: Limiter,
    pub exports: Limiter,
    /// An export is built whole in memory, so only one is built at a time.
    pub exporting: tokio::sync::Mutex<()>,
    pub connections: Slots,
    pub sockets: Slots,
}

impl Limits {
    pub fn new(config: &Config, clock: &Clock) -> Self {
        let limiter = |burst, window| Limiter {
            rate: config.rate_limits.then(|| Rate::new(burst, window)),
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
        let slots = |total, each| Slots::new(total, if config.rate_limits { each } else { usize::MAX });
        Self {
            requests: limiter(3_000, Duration::from_secs(30)),
            mail_requests: limiter(120, Duration::from_hours(1)),
            password_attempts: limiter(300, Duration::from_mins(5)),
            wrong_codes: limiter(60, Duration::from_mins(1)),
            exports: limiter(12, Duration::from_hours(1)),
            exporting: Default::default(),
            connections: slots(connections.min(sockets.saturating_add(10_000)), 1_000),
            sockets: slots(sockets, 250),
        }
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
        Self { interval: Duration::from_millis(window.as_millis() as u64 / burst as u64), window }
    }

    /// When the allowance would be full after one more use, or how long to wait for that use.
    pub fn take(self, full_at: Timestamp, now: Timestamp) -> Result<Timestamp, Duration> {
        // The clock may have been set back, and nobody owes more than one window.
        let full_at = full_at.clamp(now, now + self.window) + self.interval;
        if full_at <= now + self.window { Ok(full_at) } else { Err(full_at.since(now + self.window)) }
    }
}

/// A rate for each address.
pub struct Limiter {
    rate: Option<Rate>,
    clock: Clock,
    addresses: Mutex<HashMap<IpAddr, Timestamp>>,
}

impl Limiter {
    pub fn take(&self, address: IpAddr) -> Result<(), Problem> {
        let Some(rate) = self.rate else { return Ok(()) };
        let (now, mut addresses) = (self.clock.now(), self.addresses.lock().expect("never poisoned"));
        let full_at = addresses.get(&address).copied().unwrap_or_default();
        let full_at = rate.take(full_at, now).map_err(Problem::rate_limited)?;
        if addresses.len() >= MAX_ADDRESSES {
            forget_the_least_indebted(&mut addresses);
        }
        addresses.insert(address, full_at);
        Ok(())
    }

    /// Whether [`Self::take`] would succeed.
    pub fn check(&self, address: IpAddr) -> Result<(), Problem> {
        let Some(rate) = self.rate else { return Ok(()) };
        let full_at =
            self.addresses.lock().expect("never poisoned").get(&address).copied().unwrap_or_default();
        rate.take(full_at, self.clock.now()).map(drop).map_err(Problem::rate_limited)
    }
}

fn forget_the_least_indebted(addresses: &mut HashMap<IpAddr, Timestamp>) {
    let mut times: Vec<_> = addresses.values().copied().collect();
    let (_, &mut median, _) = times.select_nth_unstable(addresses.len() / 2);
    addresses.retain(|_, full_at| *full_at > median);
}

/// A cap on things open at once, in all and for each address.
#[derive(Clone)]
pub struct Slots(Arc<Mutex<Taken>>);

struct Taken {
    free: usize,
    each: usize,
    by_address: HashMap<IpAddr, usize>,
}

/// Gives its place back when dropped.
pub struct Slot(Slots, Option<IpAddr>);

pub enum Full {
    Server,
    Address,
}

impl Slots {
    fn new(total: usize, each: usize) -> Self {
        Self(Arc::new(Mutex::new(Taken { free: total, each, by_address: HashMap::new() })))
    }

    pub fn take(&self, address: Option<IpAddr>) -> Result<Slot, Full> {
        let Taken { free, each, by_address } = &mut *self.0.lock().expect("never poisoned");
        let left = free.checked_sub(1).ok_or(Full::Server)?;
        if let Some(address) = address {
            let held = by_address.entry(address).or_default();
            if held >= each {
                return Err(Full::Address);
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

impl Full {
    pub fn problem(self) -> Problem {
        match self {
            Self::Server => Problem::unavailable("This site is full just now. Try again in a moment."),
            Self::Address => Problem::rate_limited(Duration::from_secs(5))
                .saying("Too many connections are open from your network. Close some tabs, and try again."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limiter_stays_bounded_and_remembers_the_worst_offender() {
        let rate = Some(Rate::new(2, Duration::from_hours(1)));
        let limiter = Limiter { rate, clock: Clock::default(), addresses: Mutex::default() };
        let offender = IpAddr::from([192, 0, 2, 1]);
        assert!(limiter.take(offender).is_ok() && limiter.take(offender).is_ok());

        for number in 0..3 * MAX_ADDRESSES as u32 {
            assert!(limiter.take(number.to_be_bytes().into()).is_ok());
        }

        assert!(limiter.addresses.lock().unwrap().len() <= MAX_ADDRESSES);
        assert!(limiter.take(offender).is_err());
    }
}
