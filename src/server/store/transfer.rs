//! Whole databases: a snapshot of SQLite, and a copy into Postgres.

use std::path::Path;
use std::time::Duration;

use super::db::{Connection, Db};
use super::open::create_privately;
use super::{Store, StoreError};

/// Every table that outlives a server, parents first, each with its key.
const TABLES: [(&str, &str); 10] = [
    ("accounts", "id"),
    ("sign_ups", "id"),
    ("confirm_links", "token_hash"),
    ("reset_links", "token_hash"),
    ("sign_ins", "token_hash"),
    ("rooms", "code"),
    ("seats", "code"),
    ("games", "id"),
    ("outbox", "id"),
    ("tallies", "key_hash"),
];
const ROWS_A_STEP: i64 = 2_000;
const LONG: Duration = Duration::from_hours(24);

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
    Store(#[from] StoreError),
}

impl Store {
    /// Writes a consistent snapshot to a new file, without stopping a running server.
    pub async fn back_up(&self, file: &Path) -> Result<(), TransferError> {
        let mut db = self.sqlite().await?;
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
    /// `progress` is told a table's name, the rows copied so far, and the rows in all.
    pub async fn copy_into(
        &self,
        target: &Self,
        mut progress: impl FnMut(&str, i64, i64),
    ) -> Result<(), TransferError> {
        let mut from = self.sqlite().await?.begin_with("BEGIN").await?;
        if !target.is_shared() {
            return Err(TransferError::NotPostgres);
        }
        let mut to = target.begin().await?;
        to.allow(LONG);
        for (table, _) in TABLES {
            to.execute(sql!("LOCK TABLE {table} IN EXCLUSIVE MODE").naming("{table}", table)).await?;
            if count(&mut to, table).await? > 0 {
                return Err(TransferError::NotEmpty(table));
            }
        }
        for (table, key) in TABLES {
            let (mut copied, total) = (0, count(&mut from, table).await?);
            let mut after = String::new();
            progress(table, copied, total);
            while let Some((rows, last)) = read_step(&mut from, table, key, &after).await? {
                let insert =
                    "INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, $1::json)";
                copied += to.execute(sql!(insert, rows).naming("{table}", table)).await? as i64;
                after = last;
                progress(table, copied, total);
            }
        }
        from.rollback().await?;
        Ok(to.commit().await?)
    }

    async fn sqlite(&self) -> Result<Db, TransferError> {
        let mut db = self.db().await?;
        db.allow(LONG);
        if let Connection::Sqlite(_) = db.connection { Ok(db) } else { Err(TransferError::NotSqlite) }
    }
}

async fn count(db: &mut Db, table: &str) -> Result<i64, StoreError> {
    db.number(sql!("SELECT COUNT(*) FROM {table}").naming("{table}", table)).await
}

/// The next rows after the key `after`, as a JSON array of objects, with the last of their keys.
async fn read_step(
    db: &mut Db,
    table: &str,
    key: &str,
    after: &str,
) -> Result<Option<(String, String)>, StoreError> {
    let columns = db.texts(sql!("SELECT name FROM pragma_table_info($1)", table)).await?;
    let fields: Vec<_> = columns.iter().map(|column| format!("'{column}', {column}")).collect();
    let query = "SELECT json_group_array(json_object({fields})), MAX({key})
                 FROM (SELECT * FROM {table} WHERE {key} > $1 ORDER BY {key} LIMIT $2)";
    let step: Option<(String, Option<String>)> = db
        .optional(
            sql!(query, after, ROWS_A_STEP)
                .naming("{fields}", &fields.join(", "))
                .naming("{key}", key)
                .naming("{table}", table),
        )
        .await?;
    Ok(step.and_then(|(rows, last)| Some((rows, last?))))
}
