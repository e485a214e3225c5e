//! Which database to use: a Postgres URL, or a SQLite file.

use std::fmt;
use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use super::{OpenError, postgres_url};

/// Where the data lives. It prints without its password.
#[derive(Clone)]
pub enum Database {
    Postgres(Box<PgConnectOptions>),
    Sqlite(PathBuf),
}

impl Database {
    /// Reads a `postgres://` or `sqlite://` URL. `password` serves when the URL has none.
    ///
    /// It also gives what is ignored in the URL, or less safe than it looks.
    pub fn parse(url: &str, password: Option<&str>) -> Result<(Self, Vec<String>), String> {
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => {
                let (options, caveats) = postgres_url::parse(url, password)?;
                Ok((Self::Postgres(Box::new(options)), caveats))
            }
            Some(("sqlite", rest)) if rest.contains(":memory:") || rest.contains("mode=memory") => {
                Err("must name a file: a database in memory would lose every game at a restart".into())
            }
            Some(("sqlite", _)) => match SqliteConnectOptions::from_str(url) {
                Ok(options) if options.get_filename().file_name().is_some() => {
                    Ok((Self::Sqlite(options.get_filename().to_owned()), Vec::new()))
                }
                _ => Err("is not a valid SQLite URL, such as sqlite://data/noughts.db".into()),
            },
            _ => Err("must begin with postgres:// or sqlite://".into()),
        }
    }

    /// Keeps other servers off a SQLite file for as long as the result lives.
    pub fn lock(&self) -> Result<Option<File>, OpenError> {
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
                let host =
                    options.get_socket().map_or(options.get_host().into(), |folder| folder.to_string_lossy());
                write!(f, "Postgres at {host}:{}/{name}", options.get_port())
            }
            Self::Sqlite(path) => write!(f, "SQLite at {}", path.display()),
        }
    }
}
