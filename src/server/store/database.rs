//! Which database to use: a Postgres URL, or a SQLite file.

use std::fmt;
use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use super::OpenError;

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
                Ok(Self::Postgres(Box::new(options)))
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
                write!(f, "Postgres at {}:{}/{name}", options.get_host(), options.get_port())
            }
            Self::Sqlite(path) => write!(f, "SQLite at {}", path.display()),
        }
    }
}
