//! All the SQL. A query for rooms, games or accounts is written once, and runs on Postgres and on SQLite.

#[macro_use]
mod sql;

mod accounts;
mod admission;
mod adoption;
mod batch;
mod batcher;
mod census;
mod columns;
mod database;
mod db;
mod deletion;
mod email_changes;
mod error;
mod expiry;
mod feed;
mod games;
mod notice;
mod open;
mod open_error;
mod outbox;
mod pool;
mod pooler;
mod postgres_url;
mod presence;
mod rate_counters;
mod rooms;
mod schema;
mod series;
mod sessions;
mod sign_ups;
mod tournament_deletion;
mod tournament_saves;
mod tournaments;
mod transaction;
mod transfer;
mod write_queue;
mod writer;

use std::ops::Deref;
use std::sync::Arc;

use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

pub use adoption::{Adoption, Holdings};
pub use batcher::{Batcher, KEYS_PER_READ};
pub use census::Census;
pub use database::Database;
pub use email_changes::EmailChange;
pub use error::{StoreError, StoreResult};
pub use expiry::Expiring;
pub use feed::{Feed, HEARTBEAT};
pub use games::GameRow;
pub use notice::Notice;
pub use open_error::OpenError;
pub use outbox::Queued;
pub use presence::{PresenceRow, RoomPresenceRow, TournamentPresenceRow};
pub use rate_counters::RateCounter;
pub use rooms::{FoundRoom, PairingColumns, RoomRow, RoomSet, SeatsRow};
pub use series::SeriesNames;
pub use sessions::SessionRow;
pub use sign_ups::{ConfirmLink, Link};
pub use tournament_saves::TournamentSwap;
pub use tournaments::{EntrantRow, Entrants, FoundTournament, StoredTournament, TournamentRow};
pub use transaction::Transaction;
pub use transfer::TransferError;
pub use writer::{Save, Saved, Writer};

use super::clock::DAY;
use super::domain::AccountId;
use admission::{Gate, Permit};
use db::Db;
use pool::Pool;
use sql::Sql;

/// A handle to the database, cheap to clone.
#[derive(Clone)]
pub struct Store(Arc<Inner>);

pub struct Inner {
    /// The connection that was opened first. A server's writer keeps it, and a command does its long work there.
    primary: Pool,
    pool: Pool,
    gate: Gate,
    /// Held by one batch of long work at a time.
    batch_lock: tokio::sync::Mutex<()>,
    closed: CancellationToken,
    /// Names this process in presence rows.
    server_id: String,
    feed: feed::FeedState,
}

impl Deref for Store {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.0
    }
}

impl Store {
    /// Only then can other servers be using the same database.
    pub fn is_postgres(&self) -> bool {
        matches!(self.pool, Pool::Postgres(_))
    }

    /// Closes the connections, which lets SQLite fold its log into the main file.
    pub async fn close(&self) {
        self.closed.cancel();
        tokio::join!(self.pool.close(), self.primary.close());
    }

    /// Whether a write to SQLite has failed since this was last asked.
    pub async fn take_write_failure(&self) -> StoreResult<bool> {
        let Pool::Sqlite(_, queue) = &self.pool else { return Ok(false) };
        Ok(std::mem::take(&mut queue.wait_for_turn().await?.has_failed))
    }

    /// Makes a real write, since nothing less shows that the disk is not full.
    pub async fn probe(&self) -> StoreResult<()> {
        let write = "INSERT INTO probes (id, total) VALUES (1, 1)
                     ON CONFLICT (id) DO UPDATE SET total = probes.total + 1";
        self.priority_db().await?.execute(sql!(write)).await.map(drop)
    }

    /// A connection for one visitor's work, which is refused under overload.
    async fn db(&self) -> StoreResult<Db> {
        self.pool.acquire(self.gate.enter().await?).await
    }

    /// Runs one statement, and gives the number of rows that it changed.
    async fn execute(&self, statement: Sql<'_>) -> StoreResult<u64> {
        self.db().await?.execute(statement).await
    }

    /// A connection with no queue, for the few tasks that each serve everyone, one query at a time.
    async fn priority_db(&self) -> StoreResult<Db> {
        self.pool.acquire(Permit::default()).await
    }

    /// A connection for a command's long statements.
    async fn long_db(&self) -> StoreResult<Db> {
        let mut db = self.primary.acquire(Permit::default()).await?;
        db.set_timeout(DAY);
        Ok(db)
    }

    async fn begin(&self) -> StoreResult<Db> {
        self.pool.begin(self.gate.enter().await?).await
    }

    async fn priority_begin(&self) -> StoreResult<Db> {
        self.pool.begin(Permit::default()).await
    }

    async fn long_begin(&self) -> StoreResult<Db> {
        let mut tx = self.primary.begin(Permit::default()).await?;
        tx.set_timeout(DAY);
        Ok(tx)
    }

    /// A connection for work that will lock the account's row.
    async fn db_for(&self, account: &AccountId) -> StoreResult<Db> {
        self.pool.acquire(self.gate.enter_for(account).await?).await
    }

    async fn begin_for(&self, account: &AccountId) -> StoreResult<Db> {
        self.pool.begin(self.gate.enter_for(account).await?).await
    }

    /// Does long work in short transactions, and gives the number of rows that it dealt with.
    ///
    /// `batch` is told the most rows that it may take, and is called until it takes fewer.
    pub async fn in_batches<F>(&self, batch: impl Fn(i64) -> F) -> StoreResult<u64>
    where
        F: Future<Output = StoreResult<u64>>,
    {
        // A batch costs Postgres round trips, but on SQLite it holds up every move.
        let size = if self.is_postgres() { 1_000 } else { 200 };
        let mut total = 0;
        loop {
            let _lock = self.batch_lock.lock().await;
            let started = Instant::now();
            let taken = batch(size as i64).await?;
            total += taken;
            if taken < size {
                return Ok(total);
            }
            // SQLite's writers in another process are in no queue: each tries again later, and must find the lock free.
            sleep(started.elapsed()).await;
        }
    }
}
