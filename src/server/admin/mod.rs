//! The service behind the command line. It works on the database directly, whether or not a server is running.

mod database;
mod moderation;
mod users;

use std::sync::Arc;

use serde::Serialize;

pub use database::{back_up, copy_to_postgres};

use super::accounts::Accounts;
use super::cascade::Cascade;
use super::clock::{Clock, DAY, Timestamp};
use super::config::Config;
use super::mail::Outbox;
use super::store::{Census, Store};

/// An error's text is all that the operator is told, so each says what to do.
pub type AdminResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub struct Admin {
    store: Store,
    clock: Clock,
    accounts: Accounts,
    cascade: Cascade,
}

#[derive(Serialize)]
pub struct Usage {
    /// The number of the last migration.
    pub schema: i64,
    pub mail_queue: i64,
    #[serde(flatten)]
    pub census: Census,
    /// Since midnight UTC.
    pub games_today: i64,
}

impl Admin {
    /// Opens the database, or makes one where there is nothing.
    pub async fn open(config: &Config) -> AdminResult<Self> {
        let store = Store::open(&config.database).await?;
        let clock = Clock::default();
        let outbox = Arc::new(Outbox::new(store.clone(), clock.clone(), None));
        let accounts = Accounts::new(store.clone(), clock.clone(), outbox, config);
        Ok(Self { cascade: Cascade::new(store.clone(), clock.clone()), accounts, store, clock })
    }

    pub async fn close(self) {
        self.store.close().await;
    }

    pub async fn usage(&self) -> AdminResult<Usage> {
        let now = self.clock.now().0;
        let midnight = Timestamp(now - now % DAY.as_millis() as i64);
        Ok(Usage {
            schema: self.store.schema_version().await?,
            mail_queue: self.store.count_mail().await?,
            census: self.store.census().await?,
            games_today: self.store.count_games_since(midnight).await?,
        })
    }
}
