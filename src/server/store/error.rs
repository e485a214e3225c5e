use std::path::PathBuf;

use sqlx::error::ErrorKind;

pub type StoreResult<T> = Result<T, StoreError>;

/// A failure of the database. After a write, it leaves the outcome unknown.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the database did not answer in time")]
    Timeout,
    #[error("the database's disk is full: free some space, and saving resumes ({0})")]
    DiskFull(sqlx::Error),
    #[error("stored data cannot be read: {0}")]
    Corrupt(String),
    #[error("{0}")]
    Other(sqlx::Error),
}

impl StoreError {
    /// Whether the database refused the data, so that nothing was written.
    pub(super) fn broke_a_constraint(&self) -> bool {
        let Self::Other(sqlx::Error::Database(error)) = self else { return false };
        matches!(error.kind(), ErrorKind::UniqueViolation | ErrorKind::ForeignKeyViolation)
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        const SQLITE_FULL: &str = "13";
        const POSTGRES_DISK_FULL: &str = "53100";
        match (&error, code_of(&error).as_deref()) {
            (sqlx::Error::PoolTimedOut, _) => Self::Timeout,
            (_, Some(SQLITE_FULL | POSTGRES_DISK_FULL)) => Self::DiskFull(error),
            _ => Self::Other(error),
        }
    }
}

pub(super) fn code_of(error: &sqlx::Error) -> Option<String> {
    Some(error.as_database_error()?.code()?.into_owned())
}

/// Why a database cannot be used at all.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot use {}: {source}. Set NOUGHTS_DATA_DIR to a folder that this user can write", path.display())]
    File { path: PathBuf, source: std::io::Error },
    #[error("there is no database at {}. Run this where the server runs, with the same NOUGHTS_DATA_DIR or DATABASE_URL", .0.display())]
    Missing(PathBuf),
    #[error("another server is using {}. Stop it first, or use Postgres, which several servers can share", .0.display())]
    InUse(PathBuf),
    #[error(
        "Postgres refused the password from DATABASE_URL or PGPASSWORD. With Compose, the volume keeps the \
         password of its first start, whatever .env says now. To change it, run \
         `docker compose exec db psql -U noughts -c '\\password'`, type the new one, and start again"
    )]
    Password,
    #[error("cannot connect to {database}: {source}. Check DATABASE_URL")]
    Connect { database: String, source: StoreError },
    #[error(
        "the database holds another program's tables ({0}), and was left untouched. Point DATABASE_URL at an empty database or schema"
    )]
    Foreign(String),
    #[error("the database was upgraded by a newer Noughts. Run that version, or restore a backup")]
    Newer,
    #[error("cannot migrate the database: {0}")]
    Migrate(sqlx::migrate::MigrateError),
    #[error(transparent)]
    Store(#[from] StoreError),
}
