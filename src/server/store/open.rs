//! Connecting, and bringing the schema up to date.

use std::fmt;
use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use sqlx::migrate::MigrateError;
use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection as _, Postgres};

use super::db::{Connection, PATIENCE, Pool};
use super::error::code_of;
use super::{OpenError, Store, StoreError};
use crate::server::token::new_id;

const MIGRATIONS_TABLE: &str = "noughts_migrations";

const SESSION_SETTINGS: [(&str, &str); 7] = [
    // A server that has vanished must not keep its locks.
    ("idle_in_transaction_session_timeout", "10s"),
    // Our queries look rows up by key. Each is planned once, to use its indexes even while a table is small.
    ("plan_cache_mode", "force_generic_plan"),
    ("enable_seqscan", "off"),
    ("enable_hashjoin", "off"),
    ("enable_mergejoin", "off"),
    ("jit", "off"),
    ("max_parallel_workers_per_gather", "0"),
];

/// Room in each page lets a move rewrite its row there. And look-ups by key need only rough statistics:
/// gathering the usual ones for the busy tables can hold moves up for 200 ms. What is set already stays.
const TABLE_SETTINGS: &str = "
    DO $$ DECLARE busy record; BEGIN
        IF (SELECT reloptions FROM pg_class WHERE oid = 'rooms'::regclass) IS NULL THEN
            ALTER TABLE rooms SET (fillfactor = 50);
        END IF;
        FOR busy IN SELECT attrelid::regclass AS name, attname FROM pg_attribute
            WHERE attrelid = ANY ('{rooms, seats, games, presence}'::regclass[])
                AND attnum > 0 AND NOT attisdropped AND COALESCE(attstattarget, -1) < 0
            ORDER BY attrelid
        LOOP
            EXECUTE format('ALTER TABLE %s ALTER %I SET STATISTICS 5', busy.name, busy.attname);
        END LOOP;
    END $$";

/// Where the data lives. It prints without its password.
#[derive(Clone)]
pub enum Database {
    Postgres(Box<PgConnectOptions>),
    Sqlite(PathBuf),
}

impl Database {
    /// Reads a `postgres://` or `sqlite://` URL. `password` serves when the URL has none.
    pub fn parse(url: &str, password: Option<&str>) -> Result<Self, &'static str> {
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => {
                const MALFORMED: &str = "is not a valid Postgres URL. A password in it must be \
                                         percent-encoded, or can be given as PGPASSWORD instead";
                let parsed = url::Url::parse(url).map_err(|_| MALFORMED)?;
                // A raw `/`, `?` or `#` in a password pushes the rest of it into parts that we print.
                if parsed.path().contains('@') || parsed.fragment().is_some() {
                    return Err(MALFORMED);
                }
                let mut options = PgConnectOptions::from_url(&parsed).map_err(|_| MALFORMED)?;
                if let (Some(password), None) = (password, parsed.password()) {
                    options = options.password(password);
                }
                let options = options.options(SESSION_SETTINGS);
                Ok(Self::Postgres(Box::new(options.application_name("noughts").disable_statement_logging())))
            }
            Some(("sqlite", rest)) if rest.contains(":memory:") || rest.contains("mode=memory") => {
                Err("must name a file: a database in memory would lose every game at a restart")
            }
            Some(("sqlite", _)) => match SqliteConnectOptions::from_str(url) {
                Ok(options) if options.get_filename().file_name().is_some() => {
                    Ok(Self::Sqlite(options.get_filename().to_owned()))
                }
                _ => Err("is not a valid SQLite URL, such as sqlite://data/noughts.db"),
            },
            _ => Err("must begin with postgres:// or sqlite://"),
        }
    }

    /// Keeps other servers off a SQLite file for as long as the result lives.
    pub fn claim(&self) -> Result<Option<File>, OpenError> {
        let Self::Sqlite(path) = self else { return Ok(None) };
        let failed = |source| OpenError::File { path: path.clone(), source };
        create_privately(path).map_err(failed)?;
        let lock = File::create(path.canonicalize().map_err(failed)?.with_added_extension("lock"));
        let lock = lock.map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Err(OpenError::InUse(path.clone())),
            Err(TryLockError::Error(source)) => Err(failed(source)),
        }
    }

    /// Refuses a SQLite file that is not there, which is more likely a wrong folder than a new site.
    pub fn must_exist(&self) -> Result<&Self, OpenError> {
        match self {
            Self::Sqlite(path) if !path.exists() => Err(OpenError::Missing(path.clone())),
            _ => Ok(self),
        }
    }

    fn pool(&self) -> Pool {
        match self {
            Self::Postgres(options) => {
                // A connection is pinged when it is given back, so one in constant use needs no second ping.
                let pool =
                    pool_of::<Postgres>(10).test_before_acquire(false).before_acquire(|connection, about| {
                        Box::pin(async move {
                            if about.idle_for > Duration::from_millis(50) {
                                connection.ping().await?;
                            }
                            Ok(true)
                        })
                    });
                Pool::Postgres(pool.connect_lazy_with(*options.clone()))
            }
            Self::Sqlite(path) => {
                let options = SqliteConnectOptions::new()
                    .filename(path)
                    .synchronous(SqliteSynchronous::Full)
                    .pragma("secure_delete", "FAST")
                    .busy_timeout(PATIENCE)
                    .disable_statement_logging();
                Pool::Sqlite(pool_of(4).test_before_acquire(false).connect_lazy_with(options))
            }
        }
    }

    /// Waits up to `patience` for Postgres, which may be starting alongside us.
    async fn wait_until_up(&self, patience: Duration) -> Result<(), OpenError> {
        const WRONG_PASSWORD: &str = "28P01";
        const STARTING_UP: &str = "57P03";
        let Self::Postgres(options) = self else { return Ok(()) };
        let give_up_at = tokio::time::Instant::now() + patience;
        loop {
            let (source, may_pass) = match tokio::time::timeout(PATIENCE, options.connect()).await {
                Ok(Ok(connection)) => return connection.close().await.or(Ok(())),
                Ok(Err(error)) => match code_of(&error).as_deref() {
                    Some(WRONG_PASSWORD) => return Err(OpenError::Password),
                    code => {
                        let may_pass = code == Some(STARTING_UP) || matches!(error, sqlx::Error::Io(_));
                        (error.into(), may_pass)
                    }
                },
                Err(_) => (StoreError::Timeout, true),
            };
            if !may_pass || tokio::time::Instant::now() >= give_up_at {
                return Err(OpenError::Connect { database: self.to_string(), source });
            }
            tracing::warn!("waiting for {self}: {source}");
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}

pub(super) fn pool_of<D: sqlx::Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new().max_connections(connections).acquire_timeout(PATIENCE)
}

/// Makes sure that the file exists. If it is new, only this user can read it.
pub(super) fn create_privately(path: &Path) -> io::Result<()> {
    // Closing a descriptor of a live database would drop this process's locks on it.
    if path.exists() {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        DirBuilder::new().recursive(true).create(folder)?;
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop)
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Postgres(options) => {
                let name = options.get_database().unwrap_or(options.get_username());
                write!(f, "Postgres at {}:{}/{name}", options.get_host(), options.get_port())
            }
            Self::Sqlite(path) => write!(f, "SQLite at {}", path.display()),
        }
    }
}

impl Store {
    /// Connects, waiting up to `patience` for the database to come up, and migrates it.
    pub async fn open(database: &Database, patience: Duration) -> Result<Self, OpenError> {
        if let Database::Sqlite(path) = database {
            create_privately(path).map_err(|source| OpenError::File { path: path.clone(), source })?;
        }
        database.wait_until_up(patience).await?;
        let store = Self { pool: database.pool(), server_id: new_id().into(), feed: Default::default() };
        match store.migrate().await {
            Err(OpenError::Store(source)) => {
                Err(OpenError::Connect { database: database.to_string(), source })
            }
            migrated => migrated.map(|()| store),
        }
    }

    async fn migrate(&self) -> Result<(), OpenError> {
        let mut db = self.db().await?;
        let list_tables = match db.connection {
            Connection::Postgres(_) => {
                "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()"
            }
            Connection::Sqlite(_) => "SELECT name FROM sqlite_schema WHERE type = 'table'",
        };
        let tables = db.texts(sql!(list_tables)).await?;
        if !tables.is_empty() && !tables.iter().any(|table| table == MIGRATIONS_TABLE) {
            return Err(OpenError::Foreign(tables[..tables.len().min(3)].join(", ")));
        }

        let mut migrator = sqlx::migrate!();
        migrator.dangerous_set_table_name(MIGRATIONS_TABLE);
        // A failed migration can leave its lock held.
        db.discard();
        let (migrated, tuning) = match &mut db.connection {
            Connection::Postgres(on) => (migrator.run_direct(None, &mut **on, false).await, TABLE_SETTINGS),
            Connection::Sqlite(on) => {
                (migrator.run_direct(None, &mut **on, false).await, "PRAGMA journal_mode = WAL")
            }
        };
        migrated.map_err(|error| match error {
            MigrateError::VersionMissing(_) => OpenError::Newer,
            error => OpenError::Migrate(error),
        })?;
        db.allow(Duration::from_mins(1));
        db.execute(sql!(tuning)).await?;
        Ok(())
    }
}
