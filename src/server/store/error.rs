use std::io;
use std::sync::Arc;

use sqlx::error::ErrorKind;
use tokio::time::error::Elapsed;

pub type StoreResult<T> = Result<T, StoreError>;

/// A failure of the database. After a write, it leaves the outcome unknown.
#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the database did not answer in time")]
    Timeout,
    #[error("the task that was to ask the database has stopped")]
    Interrupted,
    #[error("cannot change a row: another connection to the database keeps it locked")]
    Locked,
    /// The database was not asked.
    #[error("more is asked of the database than its connections can carry")]
    Busy,
    #[error("the database's disk is full: free some space, and saving resumes ({0})")]
    DiskFull(Arc<sqlx::Error>),
    #[error("the database is read-only, as a standby is. DATABASE_URL must name one that takes writes ({0})")]
    ReadOnly(Arc<sqlx::Error>),
    #[error(
        "Postgres allows no more connections: raise its limit, or lower NOUGHTS_DATABASE_CONNECTIONS ({0})"
    )]
    TooManyConnections(Arc<sqlx::Error>),
    #[error("stored data cannot be read: {0}")]
    Corrupt(String),
    #[error("{0}")]
    Other(Arc<sqlx::Error>),
}

impl StoreError {
    /// Whether the database refused the data, so that nothing was written.
    pub fn broke_a_constraint(&self) -> bool {
        let Self::Other(error) = self else { return false };
        let kind = error.as_database_error().map(|error| error.kind());
        matches!(kind, Some(ErrorKind::UniqueViolation | ErrorKind::ForeignKeyViolation))
    }

    /// Whether the connection is not worth keeping. After a failover, a new one may reach the primary.
    pub(super) fn breaks_connection(&self) -> bool {
        match self {
            Self::Timeout | Self::ReadOnly(_) => true,
            Self::Other(error) => error.as_database_error().is_none(),
            _ => false,
        }
    }

    /// Whether Postgres gave up waiting for a lock, so that nothing was written.
    pub fn is_lock_timeout(&self) -> bool {
        const LOCK_NOT_AVAILABLE: &str = "55P03";
        self.code().as_deref() == Some(LOCK_NOT_AVAILABLE)
    }

    /// Postgres's SQLSTATE, or SQLite's result code.
    pub(super) fn code(&self) -> Option<String> {
        if let Self::Other(error) = self { code_of(error) } else { None }
    }

    /// Whether a failure to connect may be over in a moment.
    pub(super) fn is_transient(&self) -> bool {
        const STARTING_UP: &str = "57P03";
        match self {
            Self::Timeout | Self::TooManyConnections(_) => true,
            Self::Other(error) => match &**error {
                // That is how a refused certificate is reported.
                sqlx::Error::Io(error) => error.kind() != io::ErrorKind::InvalidData,
                error => code_of(error).as_deref() == Some(STARTING_UP),
            },
            _ => false,
        }
    }
}

impl From<Elapsed> for StoreError {
    fn from(_: Elapsed) -> Self {
        Self::Timeout
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        const SQLITE_READ_ONLY: &str = "8";
        const SQLITE_FULL: &str = "13";
        const POSTGRES_READ_ONLY: &str = "25006";
        const POSTGRES_DISK_FULL: &str = "53100";
        const POSTGRES_TOO_MANY_CONNECTIONS: &str = "53300";
        match (&error, code_of(&error).as_deref()) {
            (sqlx::Error::PoolTimedOut, _) => Self::Timeout,
            (sqlx::Error::ColumnDecode { .. }, _) => Self::Corrupt(error.to_string()),
            (_, Some(SQLITE_FULL | POSTGRES_DISK_FULL)) => Self::DiskFull(error.into()),
            (_, Some(SQLITE_READ_ONLY | POSTGRES_READ_ONLY)) => Self::ReadOnly(error.into()),
            (_, Some(POSTGRES_TOO_MANY_CONNECTIONS)) => Self::TooManyConnections(error.into()),
            _ => Self::Other(error.into()),
        }
    }
}

fn code_of(error: &sqlx::Error) -> Option<String> {
    Some(error.as_database_error()?.code()?.into_owned())
}
