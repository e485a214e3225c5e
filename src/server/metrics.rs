//! What the server counts, in Prometheus's terms.

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::store::Census;

pub struct Metrics {
    pub sockets: Gauge,
    pub waiting_polls: Gauge,
    pub rooms: Gauge,
    pub tournaments: Gauge,
    pub moves: Counter,
    pub games: Counter,
    pub commit_seconds: Histogram,
    pub batch_size: Histogram,
    pub mail_queue: Gauge,
    accounts: Gauge,
    sign_ups: Gauge,
    open_rooms: Gauge,
    unfinished_tournaments: Gauge,
    refusals: Family<[(&'static str, &'static str); 1], Counter>,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            sockets: Gauge::default(),
            waiting_polls: Gauge::default(),
            rooms: Gauge::default(),
            tournaments: Gauge::default(),
            moves: Counter::default(),
            commit_seconds: Histogram::new(exponential_buckets(0.000_125, 2.0, 16)),
            batch_size: Histogram::new(exponential_buckets(1.0, 2.0, 10)),
            mail_queue: Gauge::default(),
            accounts: Gauge::default(),
            sign_ups: Gauge::default(),
            open_rooms: Gauge::default(),
            unfinished_tournaments: Gauge::default(),
            games: Counter::default(),
            refusals: Family::default(),
        }
    }
}

impl Metrics {
    pub fn count_refusal(&self, code: &'static str) {
        self.refusals.get_or_create(&[("code", code)]).inc();
    }

    pub fn record(&self, census: &Census) {
        self.accounts.set(census.accounts);
        self.sign_ups.set(census.sign_ups);
        self.open_rooms.set(census.open_rooms);
        self.unfinished_tournaments.set(census.unfinished_tournaments);
    }

    /// Every metric, in the OpenMetrics text format.
    pub fn render(&self) -> String {
        let mut registry = Registry::with_prefix("noughts");
        registry.register("sockets", "Open WebSockets", self.sockets.clone());
        registry.register("waiting_polls", "Requests that wait for an update", self.waiting_polls.clone());
        registry.register(
            "rooms",
            "Rooms in this server's memory, not all that are open",
            self.rooms.clone(),
        );
        registry.register("tournaments", "Tournaments in this server's memory", self.tournaments.clone());
        registry.register("moves", "Moves saved", self.moves.clone());
        registry.register("games", "Rounds played to a result", self.games.clone());
        registry.register("accounts", "Accounts on the whole site", self.accounts.clone());
        registry.register("sign_ups", "Unconfirmed sign-ups on the whole site", self.sign_ups.clone());
        registry.register(
            "open_rooms",
            "Open rooms on the whole site, but for tournaments'",
            self.open_rooms.clone(),
        );
        registry.register(
            "unfinished_tournaments",
            "Tournaments waiting or in play on the whole site",
            self.unfinished_tournaments.clone(),
        );
        registry.register("commit_seconds", "Time to commit a batch of saves", self.commit_seconds.clone());
        registry.register("batch_size", "Rooms in a batch of saves", self.batch_size.clone());
        registry.register("mail_queue", "Mails waiting to be sent", self.mail_queue.clone());
        registry.register("refusals", "Requests and commands refused, by code", self.refusals.clone());
        let lost_lines = ConstCounter::new(super::log::lost_lines());
        registry.register("log_lines_lost", "Lines that could not be logged", lost_lines);
        let mut text = String::new();
        encode(&mut text, &registry).expect("a string takes any write");
        text
    }
}

/// Counts one in a gauge for as long as it lives.
pub struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}
