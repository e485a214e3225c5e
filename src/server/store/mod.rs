//! All the SQL. Each query is written once and runs on Postgres and on SQLite; only the batch
//! write and the change feed differ.

#[macro_use]
mod db;

mod accounts;
mod batch;
mod error;
mod feed;
mod games;
mod open;
mod outbox;
mod presence;
mod rooms;
mod sign_ins;
mod sign_ups;
mod tallies;
mod transfer;
mod writer;

use std::sync::Arc;

pub use accounts::{Account, AccountId};
pub use error::{OpenError, StoreError, StoreResult};
pub use feed::Notice;
pub use games::GameRow;
pub use open::Database;
pub use outbox::{Mail, Queued};
pub use presence::Presence;
pub use rooms::{Created, RoomRow, SeatsRow, StoredRoom};
pub use sign_ins::SignInRow;
pub use sign_ups::{ConfirmLink, Link, SignUp};
pub use transfer::TransferError;
pub use writer::{Save, Saved, Writer};

use db::{Db, Pool};

/// A handle to the database, cheap to clone.
#[derive(Clone)]
pub struct Store {
    pool: Pool,
    /// Names this process in presence rows.
    server_id: Arc<str>,
    feed: Arc<feed::Shared>,
}

impl Store {
    /// Whether other servers may be using the same database.
    pub fn is_shared(&self) -> bool {
        matches!(self.pool, Pool::Postgres(_))
    }

    /// Checks that the database answers.
    pub async fn ping(&self) -> StoreResult<()> {
        self.db().await?.all::<(String,)>(sql!("SELECT id FROM accounts LIMIT 1")).await.map(drop)
    }

    /// Closes the idle connections, which lets SQLite fold its log into the main file.
    pub async fn close(&self) {
        match &self.pool {
            Pool::Postgres(pool) => pool.close().await,
            Pool::Sqlite(pool) => pool.close().await,
        }
    }

    async fn db(&self) -> StoreResult<Db> {
        self.pool.acquire().await
    }

    async fn begin(&self) -> StoreResult<Db> {
        self.db().await?.begin().await
    }
}
