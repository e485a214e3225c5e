//! The limits that each server keeps for itself, in bounded memory.

mod rate;
mod slots;

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ipnet::IpNet;
use tokio::time::Instant;

pub use rate::{Limiter, Rate};
pub use slots::{Slot, Slots};

use super::address::overlaps;
use crate::server::clock::Clock;
use crate::server::config::Config;

/// Descriptors kept back for the database, mail and files.
const SPARE_DESCRIPTORS: usize = 64;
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
        let limiter = |name, burst, window| {
            let rate = config.rate_limits.then(|| Rate::new(burst, window));
            Limiter::new(name, rate, shared.clone(), clock.clone())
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
