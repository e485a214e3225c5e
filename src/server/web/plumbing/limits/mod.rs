//! The limits that each server keeps for itself, in bounded memory.
//!
//! Strangers share their address's limits. Whoever has a seat has limits of their own, which nobody else can use up.

mod queues;
mod rate;
mod slots;

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::StatusCode;
use ipnet::IpNet;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

pub use queues::Place;
pub use rate::{Limiter, Rate};
pub use slots::{Slot, Slots};

use queues::Queues;

use super::address::overlaps;
use super::{Problem, WebResult};
use crate::server::clock::Clock;
use crate::server::config::Config;
use crate::server::input::Code;

/// Descriptors kept back for the database, mail and files.
const SPARE_DESCRIPTORS: usize = 64;
/// How many times the usual limits an address in a shared network gets.
const SHARED_NETWORK_FACTOR: u32 = 10;
const WARNINGS: Rate = Rate::new(1, Duration::from_mins(1));
const CONNECTIONS_PER_ADDRESS: usize = 2_000;
const SPECTATORS_PER_ADDRESS: usize = 600;
const FOLLOWERS_PER_PLAYER: usize = 4;
/// They may be signed in on several projectors.
const FOLLOWERS_PER_ORGANISER: usize = 16;

/// A seat in the room or tournament with this code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SeatKey(pub Code, pub Role);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Organiser,
    Player(usize),
}

/// The place under the caps of a socket or a waiting poll, until this is dropped.
pub struct Follower {
    _slot: Slot,
    place: Option<Place<SeatKey>>,
}

impl Follower {
    pub fn seat(&self) -> Option<SeatKey> {
        self.place.as_ref().map(Place::key)
    }

    /// Whether a newer one of the same seat has taken its place.
    pub fn is_replaced(&self) -> bool {
        self.place.as_ref().is_some_and(|place| !place.is_in_queue())
    }
}

pub struct Limits {
    pub requests: Limiter,
    /// Sign-ups, resends and forgotten passwords.
    pub mail_requests: Limiter,
    /// Every request that checks or chooses a password, and changes of name.
    pub password_attempts: Limiter,
    pub wrong_codes: Limiter,
    pub exports: Limiter,
    pub seat_requests: Limiter<SeatKey>,
    /// A tournament player's `pause`, each of which is saved and sent to everyone.
    pub pauses: Limiter<SeatKey>,
    pub connections: Slots,
    connections_by_address: Queues<IpAddr>,
    connections_per_address: usize,
    /// Sockets and waiting polls.
    followers: Slots,
    followers_by_seat: Queues<SeatKey>,
    is_on: bool,
    shared: SharedNetworks,
    clock: Clock,
    warned_until: Mutex<Instant>,
}

impl Limits {
    pub fn new(config: &Config, clock: &Clock) -> Self {
        let shared = SharedNetworks(config.shared_networks.as_slice().into());
        let rate = |burst, window| config.rate_limits.then(|| Rate::new(burst, window));
        let by_address =
            |name, burst, window| Limiter::new(name, rate(burst, window), shared.clone(), clock.clone());
        let by_seat =
            |name, burst, window| Limiter::new(name, rate(burst, window), shared.clone(), clock.clone());

        let descriptors = rlimit::increase_nofile_limit(u64::MAX).map_or(usize::MAX, |limit| limit as usize);
        let connections = descriptors.saturating_sub(SPARE_DESCRIPTORS).max(16);
        // The rest are for plain requests, and for seated players once the site is full.
        let followers = config.max_sockets.min(connections - (connections / 4).min(1_000));
        if followers < config.max_sockets {
            tracing::debug!("the limit on open files leaves room for {followers} sockets");
        }
        let connections = connections.min(followers.saturating_add(10_000));
        // However few files may be open, one address's spectators and idle connections leave room for players.
        let beside_spectators = connections - SPECTATORS_PER_ADDRESS.min(followers);
        Self {
            requests: by_address("requests", 6_000, Duration::from_secs(30)),
            mail_requests: by_address("requests for mail", 120, Duration::from_hours(1)),
            password_attempts: by_address("password checks", 300, Duration::from_mins(5)),
            wrong_codes: by_address("wrong room codes", 60, Duration::from_mins(1)),
            exports: by_address("exports", 12, Duration::from_hours(1)),
            seat_requests: by_seat("requests", 100, Duration::from_secs(5)),
            pauses: by_seat("pauses", 10, Duration::from_secs(20)),
            connections: Slots::new(connections),
            connections_by_address: Queues::new(),
            connections_per_address: CONNECTIONS_PER_ADDRESS.min(beside_spectators / 2),
            followers: Slots::new(followers),
            followers_by_seat: Queues::new(),
            is_on: config.rate_limits,
            shared,
            clock: clock.clone(),
            warned_until: Mutex::new(clock.instant()),
        }
    }

    /// Counts a connection from `address`. `end` is cancelled if it has to make way for a newer one.
    pub fn connect(&self, address: IpAddr, end: CancellationToken) -> Place<IpAddr> {
        self.connections_by_address.join(address, self.cap_for(address, self.connections_per_address), end)
    }

    /// Counts a socket or a waiting poll. A spectator's may be refused. A seat's never is, but `end` is cancelled if
    /// it has to make way for a newer one.
    pub fn follow(
        &self,
        address: IpAddr,
        seat: Option<SeatKey>,
        end: &CancellationToken,
    ) -> WebResult<Follower> {
        let Some(seat) = seat else {
            let slot = self.followers.take_for(address, self.cap_for(address, SPECTATORS_PER_ADDRESS))?;
            return Ok(Follower { _slot: slot, place: None });
        };
        let most = if seat.1 == Role::Organiser { FOLLOWERS_PER_ORGANISER } else { FOLLOWERS_PER_PLAYER };
        let place = self.followers_by_seat.join(seat, self.cap(most), end.clone());
        Ok(Follower { _slot: self.followers.force(), place: Some(place) })
    }

    /// Refuses a new seat if the site has no room for the connections that it will need.
    pub fn check_room_for(&self, connections: usize) -> WebResult<()> {
        if self.followers.free() >= connections {
            return Ok(());
        }
        if self.may_warn() {
            tracing::warn!("a player was turned away: raise NOUGHTS_MAX_SOCKETS, or the limit on open files");
        }
        let detail = "This site has no room for another player just now. Try again later.";
        Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "site_full", detail))
    }

    fn cap(&self, usual: usize) -> usize {
        if self.is_on { usual } else { usize::MAX }
    }

    fn cap_for(&self, address: IpAddr, usual: usize) -> usize {
        self.cap(usual * self.shared.factor(address) as usize)
    }

    fn may_warn(&self) -> bool {
        let mut warned_until = self.warned_until.lock().expect("never poisoned");
        WARNINGS.take(*warned_until, self.clock.instant()).map(|until| *warned_until = until).is_ok()
    }

    /// Tells the log that an address has met a limit, at most once a minute for them all.
    pub fn warn(&self, limit: &str, address: IpAddr) {
        if !self.may_warn() {
            return;
        }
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
