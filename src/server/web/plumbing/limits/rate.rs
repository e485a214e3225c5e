//! Rates, by the monotonic clock.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

use super::{SeatKey, SharedNetworks};
use crate::server::clock::Clock;
use crate::server::web::plumbing::Problem;

/// Remembered by one limiter, at about 50 bytes each.
const MAX_KEYS: usize = 100_000;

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

/// Whose uses a limiter counts.
pub trait Key: Copy + Eq + Hash {
    fn address(self) -> Option<IpAddr>;
}

impl Key for IpAddr {
    fn address(self) -> Option<IpAddr> {
        Some(self)
    }
}

impl Key for SeatKey {
    fn address(self) -> Option<IpAddr> {
        None
    }
}

/// A rate for each address, or for each seat.
pub struct Limiter<K = IpAddr> {
    name: &'static str,
    rate: Option<Rate>,
    shared: SharedNetworks,
    clock: Clock,
    full_at: Mutex<HashMap<K, Instant>>,
}

impl<K: Key> Limiter<K> {
    /// With no rate, it refuses nothing.
    pub(super) fn new(name: &'static str, rate: Option<Rate>, shared: SharedNetworks, clock: Clock) -> Self {
        Self { name, rate, shared, clock, full_at: Mutex::default() }
    }

    pub fn take(&self, key: K) -> Result<(), Problem> {
        let mut keys = self.full_at.lock().expect("never poisoned");
        let Some(full_at) = self.after_one_more(&keys, key)? else { return Ok(()) };
        if keys.len() >= MAX_KEYS {
            forget_the_least_used(&mut keys);
        }
        keys.insert(key, full_at);
        Ok(())
    }

    /// Whether [`Self::take`] would succeed.
    pub fn check(&self, key: K) -> Result<(), Problem> {
        self.after_one_more(&self.full_at.lock().expect("never poisoned"), key).map(drop)
    }

    fn after_one_more(&self, keys: &HashMap<K, Instant>, key: K) -> Result<Option<Instant>, Problem> {
        let Some(rate) = self.rate else { return Ok(None) };
        let now = self.clock.instant();
        let factor = key.address().map_or(1, |address| self.shared.factor(address));
        let taken = rate.times(factor).take(keys.get(&key).copied().unwrap_or(now), now);
        taken.map(Some).map_err(|wait| match key.address() {
            Some(_) => Problem::rate_limited(self.name, wait),
            None => Problem::too_often(wait),
        })
    }
}

fn forget_the_least_used<K>(keys: &mut HashMap<K, Instant>) {
    let mut times: Vec<_> = keys.values().copied().collect();
    let (_, &mut median, _) = times.select_nth_unstable(keys.len() / 2);
    keys.retain(|_, full_at| *full_at > median);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limiter_stays_bounded_and_remembers_the_worst_offender() {
        let rate = Some(Rate::new(2, Duration::from_hours(1)));
        let limiter = Limiter::new("tries", rate, SharedNetworks::default(), Clock::default());
        let offender = IpAddr::from([192, 0, 2, 1]);
        assert!(limiter.take(offender).is_ok() && limiter.take(offender).is_ok());

        for number in 0..3 * MAX_KEYS as u32 {
            assert!(limiter.take(number.to_be_bytes().into()).is_ok());
        }

        assert!(limiter.full_at.lock().unwrap().len() <= MAX_KEYS);
        assert!(limiter.take(offender).is_err());
    }
}
