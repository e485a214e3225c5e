//! Rates, by the monotonic clock.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

use super::SharedNetworks;
use crate::server::clock::Clock;
use crate::server::web::plumbing::Problem;

/// Addresses remembered by one limiter, at about 50 bytes each.
const MAX_ADDRESSES: usize = 100_000;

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
    /// With no rate, it refuses nothing.
    pub(super) fn new(name: &'static str, rate: Option<Rate>, shared: SharedNetworks, clock: Clock) -> Self {
        Self { name, rate, shared, clock, addresses: Mutex::default() }
    }

    pub fn take(&self, address: IpAddr) -> Result<(), Problem> {
        let mut addresses = self.addresses.lock().expect("never poisoned");
        let Some(full_at) = self.after_one_more(&addresses, address)? else { return Ok(()) };
        if addresses.len() >= MAX_ADDRESSES {
            forget_the_least_used(&mut addresses);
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

fn forget_the_least_used(addresses: &mut Addresses) {
    let mut times: Vec<_> = addresses.values().copied().collect();
    let (_, &mut median, _) = times.select_nth_unstable(addresses.len() / 2);
    addresses.retain(|_, full_at| *full_at > median);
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

        for number in 0..3 * MAX_ADDRESSES as u32 {
            assert!(limiter.take(number.to_be_bytes().into()).is_ok());
        }

        assert!(limiter.addresses.lock().unwrap().len() <= MAX_ADDRESSES);
        assert!(limiter.take(offender).is_err());
    }
}
