use std::path::PathBuf;

use sqlx::migrate::MigrateError;

use super::{Database, StoreError};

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
    #[error(
        "DATABASE_URL leads to a pooler in transaction mode, such as PgBouncer, which loses notifications. \
         Use the database's direct address, or a pooler in session mode"
    )]
    Pooler,
    #[error("cannot use {database}: {source}. {advice}")]
    Refused { database: String, source: StoreError, advice: &'static str },
    #[error(
        "the database's encoding is {0}, which cannot hold every name. Make one with `createdb -E UTF8 -T template0`, \
         and move any data to it with pg_dump and pg_restore"
    )]
    Encoding(String),
    #[error(
        "the database holds another program's tables ({0}), and was left untouched. Point DATABASE_URL at an empty database or schema"
    )]
    Foreign(String),
    #[error("the database was upgraded by a newer Noughts. Run that version, or restore a backup")]
    Newer,
    #[error(
        "the database is from an older Noughts, and was left untouched. Take a backup, with `noughts db backup FILE` \
         or pg_dump, then start this version's server, which upgrades it. Until then, use the older version's commands"
    )]
    Older,
    #[error("cannot migrate the database: {0}")]
    Migrate(#[from] MigrateError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl OpenError {
    /// Names the database and what to change, where the error is the database's own.
    pub(super) fn explained(self, database: &Database) -> Self {
        const WRONG_PASSWORD: &str = "28P01";
        let source = match self {
            Self::Store(source) if source.code().as_deref() == Some(WRONG_PASSWORD) => return Self::Password,
            Self::Store(source) => source,
            Self::Migrate(MigrateError::Execute(source)) => source.into(),
            error => return error,
        };
        Self::Refused { database: database.to_string(), advice: advice(&source), source }
    }
}

fn advice(error: &StoreError) -> &'static str {
    const NO_PRIVILEGE: &str = "42501";
    const NO_SCHEMA: &str = "3F000";
    let text = error.to_string();
    if matches!(error.code().as_deref(), Some(NO_PRIVILEGE | NO_SCHEMA)) {
        "The role must own the database, or a schema on its search_path, and any tables there: ALTER DATABASE name OWNER TO role"
    } else if text.contains("UnsupportedCertVersion") {
        "The server has a version 1 certificate, which no sslmode accepts. Issue it again, with a subjectAltName"
    } else if text.contains("CaUsedAsEndEntity") {
        "The server's certificate is a self-signed authority's. Issue it again with CA:FALSE, and give that file as sslrootcert"
    } else if text.contains("UnknownIssuer") || text.contains("BadSignature") {
        "No trusted authority signed the server's certificate. Give its authority's as sslrootcert, or its own if it is self-signed"
    } else if text.contains("not valid for name") {
        "The host in DATABASE_URL must be a subjectAltName of the server's certificate, with sslmode=verify-ca too"
    } else if text.contains("certificate") {
        "Check the server's certificate, and sslrootcert in DATABASE_URL"
    } else {
        "Check DATABASE_URL"
    }
}
