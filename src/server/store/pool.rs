//! The connections to a database, and their settings.

use std::io;
use std::path::Path;
use std::time::Duration;

use futures_util::stream::{FuturesUnordered, StreamExt};
use sqlx::pool::{PoolConnection, PoolOptions};
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection as _, Executor, PgPool, Postgres, SqlitePool, Transaction};
use tokio::time::timeout;

use super::admission::Permit;
use super::db::{Db, Lent, STATEMENT_TIMEOUT};
use super::write_queue::WriteQueue;
use super::{Database, StoreError, StoreResult};

pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const HEDGE_DELAY: Duration = Duration::from_millis(250);
const DIAGNOSIS_TIMEOUT: Duration = Duration::from_secs(1);

/// A server that has vanished must not keep its locks.
const SESSION_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '10s'";
/// The database also gives up on a statement before [`STATEMENT_TIMEOUT`], so its connection is kept.
const SHARED_SESSION_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '10s'; SET lock_timeout = '1s'; SET statement_timeout = '2500ms'";
const SHARED_BUSY_TIMEOUT: Duration = Duration::from_millis(2_500);

#[derive(Clone)]
pub enum Pool {
    Postgres(PgPool),
    Sqlite(SqlitePool, WriteQueue),
}

impl Pool {
    /// One connection, on which the database lets a statement take as long as it needs.
    pub fn single(database: &Database, queue: WriteQueue) -> Self {
        match database {
            Database::Postgres(options) => Self::postgres(1, options, SESSION_SETTINGS),
            Database::Sqlite(path) => Self::Sqlite(sqlite_pool(1, path, STATEMENT_TIMEOUT), queue),
        }
    }

    /// Connections for short statements.
    pub fn shared(database: &Database, size: u32, queue: WriteQueue) -> Self {
        match database {
            Database::Postgres(options) => Self::postgres(size, options, SHARED_SESSION_SETTINGS),
            // A lone write waits for its turn on a connection, and a transaction before it takes one. With some to
            // spare, the first kind cannot leave the second with none.
            Database::Sqlite(path) => Self::Sqlite(sqlite_pool(2 * size, path, SHARED_BUSY_TIMEOUT), queue),
        }
    }

    fn postgres(size: u32, options: &PgConnectOptions, settings: &'static str) -> Self {
        let pool = pool_of::<Postgres>(size)
            // A pooler would drop these if they were start-up options.
            .after_connect(move |connection, _| {
                Box::pin(async move { connection.execute(settings).await.map(drop) })
            })
            // A connection is pinged when it is given back, so one in constant use needs no second ping.
            .test_before_acquire(false)
            .before_acquire(|connection, about| {
                Box::pin(async move {
                    if about.idle_for > Duration::from_millis(50) {
                        connection.ping().await?;
                    }
                    Ok(true)
                })
            })
            // sqlx would wait for ever for an abandoned statement on a connection that has died silently.
            .after_release(|connection, _| {
                Box::pin(async move {
                    timeout(STATEMENT_TIMEOUT, connection.ping()).await.map_err(io::Error::from)??;
                    Ok(true)
                })
            });
        Self::Postgres(pool.connect_lazy_with(options.clone()))
    }

    pub async fn acquire(&self, permit: Permit) -> StoreResult<Db> {
        let lent = match self {
            Self::Postgres(pool) => Lent::Postgres(hedged(pool).await?),
            Self::Sqlite(pool, queue) => Lent::Sqlite(pool.acquire().await?, queue.clone()),
        };
        Ok(Db::new(lent, permit))
    }

    pub async fn begin(&self, permit: Permit) -> StoreResult<Db> {
        let lent = match self {
            // This is what `Pool::begin` does. Hedging all of that would have each spare attempt begin and roll back.
            Self::Postgres(pool) => {
                Lent::PostgresTransaction(Transaction::begin(hedged(pool).await?, None).await?)
            }
            Self::Sqlite(pool, queue) => {
                let turn = queue.wait_for_turn().await?;
                // A deferred transaction that reads and then writes would fail instead of waiting.
                Lent::SqliteTransaction(pool.begin_with("BEGIN IMMEDIATE").await?, turn)
            }
        };
        Ok(Db::new(lent, permit))
    }

    /// Closes a connection that is not in use, which leaves room in Postgres for another.
    pub async fn close_one_idle(&self) {
        if let Self::Postgres(pool) = self
            && let Some(idle) = pool.try_acquire()
        {
            _ = idle.close().await;
        }
    }

    pub async fn close(&self) {
        match self {
            Self::Postgres(pool) => pool.close().await,
            Self::Sqlite(pool, _) => pool.close().await,
        }
    }
}

pub fn pool_of<D: sqlx::Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new().max_connections(connections).acquire_timeout(CONNECT_TIMEOUT)
}

fn sqlite_pool(size: u32, path: &Path, busy_timeout: Duration) -> SqlitePool {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .synchronous(SqliteSynchronous::Full)
        .pragma("secure_delete", "FAST")
        .busy_timeout(busy_timeout)
        .disable_statement_logging();
    pool_of(size).test_before_acquire(false).connect_lazy_with(options)
}

/// One attempt can be stuck while the pool has a connection to give: on one that has died silently,
/// or on opening one more than Postgres allows. So while it waits, further attempts are made.
async fn hedged(pool: &PgPool) -> StoreResult<PoolConnection<Postgres>> {
    let size = pool.options().get_max_connections();
    let mut attempts = FuturesUnordered::new();
    let first = loop {
        if attempts.len() < size as usize {
            attempts.push(timeout(CONNECT_TIMEOUT + STATEMENT_TIMEOUT, pool.acquire()));
        }
        if let Ok(Some(first)) = timeout(HEDGE_DELAY, attempts.next()).await {
            break first?;
        }
    };
    if first.is_err() {
        attempts.clear();
    } else if !attempts.is_empty() {
        // To drop an attempt would close the connection that it is opening or checking.
        tokio::spawn(attempts.count());
    }
    match first {
        Err(sqlx::Error::PoolTimedOut) if pool.size() < size => Err(why_no_connection(pool).await),
        first => Ok(first?),
    }
}

/// A pool retries a refusal such as "too many connections" until its time is up, and reports only that.
pub async fn why_no_connection(pool: &PgPool) -> StoreError {
    match timeout(DIAGNOSIS_TIMEOUT, pool.connect_options().connect()).await {
        Ok(Err(refusal)) => refusal.into(),
        _ => StoreError::Timeout,
    }
}
