//! Whole databases: a snapshot of SQLite, and a copy into Postgres.

use std::path::Path;

use super::database::create_privately;
use super::db::Db;
use super::schema::Schema;
use super::{OpenError, Store, StoreError, StoreResult};

/// Every table that outlives a server, parents first, each with its key.
const TABLES: [(&str, &str); 14] = [
    ("accounts", "id"),
    ("sign_ups", "id"),
    ("confirm_links", "token_hash"),
    ("reset_links", "token_hash"),
    ("email_links", "token_hash"),
    ("adoptions", "cookie"),
    ("sign_ins", "token_hash"),
    ("tournaments", "code"),
    ("entrants", "id"),
    ("rooms", "code"),
    ("seats", "code"),
    ("games", "id"),
    ("outbox", "id"),
    ("tallies", "key_hash"),
];
const ROWS_PER_STEP: i64 = 2_000;

#[derive(Debug, thiserror::Error)]
pub enum TransferError {
    #[error("this works on a SQLite database. For Postgres, use pg_dump")]
    NotSqlite,
    #[error("--to must be a postgres:// URL")]
    NotPostgres,
    #[error("the target is not empty: it has rows in {0}. Nothing was copied")]
    NotEmpty(&'static str),
    #[error("that file exists, and a backup never overwrites one. Choose another name")]
    Exists,
    #[error("cannot write the backup: {0}")]
    File(#[from] std::io::Error),
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Store {
    /// Writes a consistent snapshot to a new file, without stopping a running server.
    pub async fn back_up(&self, file: &Path) -> Result<(), TransferError> {
        self.check_sqlite()?;
        let mut db = self.long_db().await?;
        if file.exists() {
            return Err(TransferError::Exists);
        }
        create_privately(file)?;
        let written = db.execute(sql!("VACUUM INTO $1", *std::path::absolute(file)?.to_string_lossy())).await;
        if written.is_err() {
            _ = std::fs::remove_file(file);
        }
        written?;
        Ok(std::fs::File::open(file)?.sync_all()?)
    }

    /// Copies one snapshot of everything into an empty Postgres, all or nothing.
    ///
    /// An older release's data arrives in this release's form, and the source stays as it is.
    /// `progress` is told a table's name, the rows copied so far, and the rows in all.
    pub async fn copy_into(
        &self,
        target: &Self,
        mut progress: impl FnMut(&str, i64, i64),
    ) -> Result<(), TransferError> {
        self.check_sqlite()?;
        let mut from = self.long_begin().await?;
        if !target.is_postgres() {
            return Err(TransferError::NotPostgres);
        }
        match from.schema().await? {
            Schema::Newer => return Err(OpenError::Newer.into()),
            Schema::Empty => from.preview_migrations_after(0).await?,
            Schema::Older(version) => from.preview_migrations_after(version).await?,
            Schema::Current => {}
        }
        let mut to = target.long_begin().await?;
        for (table, _) in TABLES {
            to.execute(sql!(format!("LOCK TABLE {table} IN EXCLUSIVE MODE"))).await?;
            if count(&mut to, table).await? > 0 {
                return Err(TransferError::NotEmpty(table));
            }
        }
        for (table, key) in TABLES {
            let total = count(&mut from, table).await?;
            let mut copied = 0;
            let mut after = String::new();
            progress(table, copied, total);
            while let Some((rows, last)) = read_step(&mut from, table, key, &after).await? {
                let rows_of_json = format!("json_populate_recordset(NULL::{table}, $1::json)");
                let insert = format!("INSERT INTO {table} SELECT * FROM {rows_of_json}");
                copied += to.execute(sql!(insert, rows)).await? as i64;
                after = last;
                progress(table, copied, total);
            }
        }
        Ok(to.commit().await?)
    }

    fn check_sqlite(&self) -> Result<(), TransferError> {
        if self.is_postgres() { Err(TransferError::NotSqlite) } else { Ok(()) }
    }
}

async fn count(db: &mut Db, table: &str) -> StoreResult<i64> {
    db.number(sql!(format!("SELECT COUNT(*) FROM {table}"))).await
}

/// The next rows after the key `after`, as a JSON array of objects, with the last of their keys.
async fn read_step(
    db: &mut Db,
    table: &str,
    key: &str,
    after: &str,
) -> StoreResult<Option<(String, String)>> {
    let columns = db.texts(sql!("SELECT name FROM pragma_table_info($1)", table)).await?;
    let fields: Vec<_> = columns.iter().map(|column| format!("'{column}', {column}")).collect();
    let query = format!(
        "SELECT json_group_array(json_object({})), MAX({key})
         FROM (SELECT * FROM {table} WHERE {key} > $1 ORDER BY {key} LIMIT $2)",
        fields.join(", ")
    );
    let step: Option<(String, Option<String>)> = db.optional(sql!(query, after, ROWS_PER_STEP)).await?;
    Ok(step.and_then(|(rows, last)| Some((rows, last?))))
}
