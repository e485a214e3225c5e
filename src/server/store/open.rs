//! Opening the database. Only a server upgrades one, so that a backup can be taken first.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::admission::{Gate, Permit};
use super::database::create_privately;
use super::db::Db;
use super::pool::Pool;
use super::pooler::carries_notifications;
use super::schema::Schema;
use super::write_queue::WriteQueue;
use super::{Database, Inner, OpenError, Store, StoreError, StoreResult};
use crate::server::token::new_id;

/// How long a server waits for Postgres, which may be starting alongside it.
const STARTUP_TIMEOUT: Duration = Duration::from_mins(1);
/// The writer's and the change feed's, which are not shared.
const DEDICATED_CONNECTIONS: u32 = 2;
const SQLITE_SHARED_CONNECTIONS: u32 = 4;

impl Store {
    /// Opens the database for a server, and brings its schema up to date.
    ///
    /// It will never have more than `connections` open to Postgres.
    pub async fn open_to_serve(database: &Database, connections: u32) -> Result<Self, OpenError> {
        Self::open_with(database, STARTUP_TIMEOUT, async |db| {
            db.check_encoding().await?;
            match db.schema().await? {
                Schema::Newer => return Err(OpenError::Newer),
                Schema::Older(_) => {
                    tracing::info!("upgrading the database, which can take minutes if it is large");
                    db.migrate().await?;
                }
                Schema::Empty => db.migrate().await?,
                Schema::Current => {}
            }
            db.tune().await?;
            Ok(shared_connections(db, connections).await?)
        })
        .await
    }

    /// Opens this release's database for a command, or makes one where there is nothing.
    pub async fn open(database: &Database) -> Result<Self, OpenError> {
        Self::open_with(database, Duration::ZERO, async |db| {
            db.check_encoding().await?;
            match db.schema().await? {
                Schema::Newer => return Err(OpenError::Newer),
                Schema::Older(_) => return Err(OpenError::Older),
                Schema::Empty => {
                    db.migrate().await?;
                    db.tune().await?;
                }
                Schema::Current => {}
            }
            Ok(1)
        })
        .await
    }

    /// Opens any release's database and changes nothing, for a backup or a copy.
    pub async fn open_unchanged(database: &Database) -> Result<Self, OpenError> {
        Self::open_with(database, Duration::ZERO, async |db| db.schema().await.map(|_| 1)).await
    }

    /// `prepare` is given the first connection, and says how many shared ones to open.
    async fn open_with(
        database: &Database,
        retry_for: Duration,
        prepare: impl AsyncFnOnce(&mut Db) -> Result<u32, OpenError>,
    ) -> Result<Self, OpenError> {
        let explained = |error: OpenError| error.explained(database);
        let queue = WriteQueue::default();
        let primary = Pool::single(database, queue.clone());
        let mut db = connect(database, &primary, retry_for).await.map_err(explained)?;
        let shared_connections = prepare(&mut db).await.map_err(explained)?;
        Ok(Self(Arc::new(Inner {
            primary,
            pool: Pool::shared(database, shared_connections, queue),
            // One is kept back for the reads that serve everyone.
            gate: Gate::new((shared_connections as usize - 1).max(1)),
            batch_lock: Default::default(),
            closed: Default::default(),
            server_id: new_id(),
            feed: Default::default(),
        })))
    }
}

/// Opens the first connection, trying for up to `retry_for` while Postgres is not up yet.
async fn connect(database: &Database, pool: &Pool, retry_for: Duration) -> Result<Db, OpenError> {
    if let Database::Sqlite(path) = database {
        create_privately(path).map_err(|source| OpenError::File { path: path.clone(), source })?;
    }
    let give_up_at = Instant::now() + retry_for;
    loop {
        match try_connect(database, pool).await {
            Ok(db) => return Ok(db),
            Err(OpenError::Store(error)) if error.is_transient() && Instant::now() < give_up_at => {
                tracing::warn!("waiting for {database}: {error}");
                sleep(Duration::from_secs(1)).await;
            }
            Err(error) => return Err(error),
        }
    }
}

async fn try_connect(database: &Database, pool: &Pool) -> Result<Db, OpenError> {
    if let Database::Postgres(options) = database {
        match carries_notifications(options).await {
            Ok(false) => return Err(OpenError::Pooler),
            // A standby, or a user with one connection, cannot be checked. A server starts there, and is not ready.
            Ok(true) | Err(StoreError::ReadOnly(_) | StoreError::TooManyConnections(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(pool.acquire(Permit::default()).await?)
}

/// What is left of `wanted`, or of the fewer that Postgres allows, after the dedicated connections.
async fn shared_connections(db: &mut Db, wanted: u32) -> StoreResult<u32> {
    if !db.is_postgres() {
        return Ok(SQLITE_SHARED_CONNECTIONS);
    }
    let limit = "SELECT CASE WHEN rolsuper THEN total
                        ELSE LEAST(total - reserved, NULLIF(rolconnlimit, -1), NULLIF(datconnlimit, -1)) END
                 FROM pg_roles, pg_database, CAST(current_setting('max_connections') AS BIGINT) AS total,
                      CAST(current_setting('superuser_reserved_connections') AS BIGINT) AS reserved
                 WHERE rolname = session_user AND datname = current_database()";
    let allowed = u32::try_from(db.number(sql!(limit)).await?).unwrap_or(u32::MAX);
    if allowed < wanted {
        tracing::warn!(
            "Postgres allows this user {allowed} connections, and NOUGHTS_DATABASE_CONNECTIONS is {wanted}. \
             Raise its limit, or lower the setting: a server needs at least 4"
        );
    }
    Ok(wanted.min(allowed).saturating_sub(DEDICATED_CONNECTIONS).max(1))
}
