//! The site. `docs/architecture.md` shows how its parts depend on each other.
//!
//! Only our binary and tests use this module, and it may change in any release.

mod accounts;
pub(crate) mod admin;
mod background;
mod cascade;
pub(crate) mod clock;
pub(crate) mod config;
pub(crate) mod domain;
mod files;
pub(crate) mod input;
pub(crate) mod language;
mod live;
pub(crate) mod log;
pub(crate) mod mail;
mod metrics;
#[cfg(any(test, fuzzing))]
pub mod properties;
mod readiness;
mod rooms;
mod store;
pub(crate) mod token;
mod tournaments;
mod web;

use std::fs::File;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

pub use clock::Clock;
pub use config::{Config, Settings};
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use accounts::{Accounts, Revocations};
use cascade::Cascade;
use live::Runtime;
use mail::Outbox;
use metrics::Metrics;
use readiness::Readiness;
use rooms::{History, Rooms};
use store::{OpenError, Store, StoreError, StoreResult, Writer};
use tournaments::Tournaments;

/// A stop takes under five seconds: this long for the work in flight, then the rest to clean up.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(4);
const CLEAN_UP_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot listen on {address}: {source}. Set {variable} to another address")]
    Listen { variable: &'static str, address: SocketAddr, source: io::Error },
    #[error(transparent)]
    Database(#[from] OpenError),
}

/// All that a request may use. The store is not among them.
struct Services {
    config: Config,
    clock: Clock,
    readiness: Readiness,
    metrics: Arc<Metrics>,
    outbox: Arc<Outbox>,
    accounts: Accounts,
    revocations: Arc<Revocations>,
    live: Runtime,
    rooms: Rooms,
    tournaments: Tournaments,
    history: History,
    cascade: Cascade,
    stopping: CancellationToken,
    /// The work that a stop waits for.
    tasks: TaskTracker,
}

/// A server that has its ports and its database, and is ready to run.
pub struct Server {
    services: Arc<Services>,
    store: Store,
    listener: TcpListener,
    metrics_listener: Option<TcpListener>,
    _database_lock: Option<File>,
}

impl Server {
    pub async fn start(mut config: Config, clock: Clock) -> Result<Self, StartError> {
        let database_lock = config.database.lock()?;
        let listener = listen("NOUGHTS_LISTEN", &mut config.listen)?;
        let metrics_address = config.metrics_listen.as_mut();
        let metrics_listener = metrics_address.map(|at| listen("NOUGHTS_METRICS_LISTEN", at)).transpose()?;
        let store = Store::open_to_serve(&config.database, config.database_connections).await?;

        let metrics = Arc::<Metrics>::default();
        let stopping = CancellationToken::new();
        let tasks = TaskTracker::new();
        let outbox = Arc::new(Outbox::new(store.clone(), clock.clone(), config.smtp.clone()));
        let accounts = Accounts::new(store.clone(), clock.clone(), outbox.clone(), &config);
        let writer = Writer::start(&store, metrics.commit_seconds.clone(), metrics.batch_size.clone());
        let live = Runtime::new(&store, &clock, &tasks);
        let readiness = Readiness::start(&store, &writer, &live.health);
        let rooms = Rooms::new(&store, writer, readiness.clone(), &live, &metrics, config.rate_limits);
        let services = Services {
            readiness,
            history: History::new(store.clone()),
            cascade: Cascade::new(store.clone(), clock.clone()),
            revocations: Revocations::new(&accounts, stopping.clone()),
            accounts,
            tournaments: Tournaments::new(&store, rooms.clone(), &live, &metrics, config.rate_limits),
            rooms,
            live,
            config,
            clock,
            metrics,
            outbox,
            stopping,
            tasks,
        };
        Ok(Self {
            services: Arc::new(services),
            store,
            listener,
            metrics_listener,
            _database_lock: database_lock,
        })
    }

    /// The settings, with the real port in place of any that was 0.
    pub fn config(&self) -> &Config {
        &self.services.config
    }

    /// Serves until `stop` completes. Then it closes the sockets and finishes the saves in flight.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let services = self.services;
        background::start(&services, &self.store);
        web::start(&services, self.listener, self.metrics_listener);

        stop.await;
        services.stopping.cancel();
        services.rooms.registry.release_all();
        services.tournaments.registry.release_all();
        services.tasks.close();
        if timeout(DRAIN_TIMEOUT, services.tasks.wait()).await.is_err() {
            tracing::warn!(tasks = services.tasks.len(), "stopping with work unfinished");
        }
        let clean_up = async {
            _ = services.live.presence.withdraw().await;
            self.store.close().await;
        };
        _ = timeout(CLEAN_UP_TIMEOUT, clean_up).await;
    }
}

/// Binds `address`, and updates it with the port that was given.
fn listen(variable: &'static str, address: &mut SocketAddr) -> Result<TcpListener, StartError> {
    let wanted = *address;
    let failed = |source| StartError::Listen { variable, address: wanted, source };
    let listener = web::bind(wanted).map_err(failed)?;
    *address = listener.local_addr().map_err(failed)?;
    Ok(listener)
}
