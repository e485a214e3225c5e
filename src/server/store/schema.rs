//! Which release's tables a database has, and bringing them up to date.

use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};

use super::OpenError;
use super::db::{Connection, Db};

pub const MIGRATIONS_TABLE: &str = "noughts_migrations";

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Schema {
    /// No tables yet.
    Empty,
    /// An earlier release's, with the number of its last migration.
    Older(i64),
    Current,
    Newer,
}

fn migrator() -> Migrator {
    let mut migrator = sqlx_macros::migrate!("./migrations");
    migrator.dangerous_set_table_name(MIGRATIONS_TABLE);
    migrator
}

impl Db {
    /// `SQL_ASCII` stores whatever bytes it is given, so it holds any name too.
    pub async fn check_encoding(&mut self) -> Result<(), OpenError> {
        if !self.is_postgres() {
            return Ok(());
        }
        let encoding = self.texts(sql!("SHOW server_encoding")).await?.concat();
        if matches!(&*encoding, "UTF8" | "SQL_ASCII") { Ok(()) } else { Err(OpenError::Encoding(encoding)) }
    }

    /// Only reads. Another program's tables are an error.
    pub async fn schema(&mut self) -> Result<Schema, OpenError> {
        let list_tables = match self.connection() {
            Connection::Postgres(_) => {
                "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()"
            }
            Connection::Sqlite(_) => "SELECT name FROM sqlite_schema WHERE type = 'table'",
        };
        let tables = self.texts(sql!(list_tables)).await?;
        if tables.is_empty() {
            return Ok(Schema::Empty);
        }
        if !tables.iter().any(|table| table == MIGRATIONS_TABLE) {
            return Err(OpenError::Foreign(tables[..tables.len().min(3)].join(", ")));
        }

        let list_applied = format!("SELECT version, checksum FROM {MIGRATIONS_TABLE} ORDER BY version");
        let applied: Vec<(i64, Vec<u8>)> = self.all(sql!(list_applied)).await?;
        let known = migrator().migrations;
        for ((version, checksum), migration) in applied.iter().zip(known.iter()) {
            if *checksum != *migration.checksum {
                return Err(MigrateError::VersionMismatch(*version).into());
            }
        }
        Ok(match applied.last() {
            None => Schema::Empty,
            Some(&(version, _)) if applied.len() < known.len() => Schema::Older(version),
            Some(_) if applied.len() == known.len() => Schema::Current,
            Some(_) => Schema::Newer,
        })
    }

    /// Applies the migrations that are missing. It has no deadline, since the tables may be large.
    pub async fn migrate(&mut self) -> Result<(), OpenError> {
        let migrated = match self.connection() {
            Connection::Postgres(on) => migrator().run_direct(None, on, false).await,
            Connection::Sqlite(on) => migrator().run_direct(None, on, false).await,
        };
        migrated.map_err(|error| {
            // A failed migration can leave its lock held.
            self.close_on_drop();
            match error {
                MigrateError::VersionMissing(_) => OpenError::Newer,
                error => error.into(),
            }
        })
    }

    /// Runs the migrations after `version` in a transaction that the caller will roll back.
    pub async fn preview_migrations_after(&mut self, version: i64) -> Result<(), OpenError> {
        for migration in migrator().iter().filter(|migration| migration.version > version) {
            self.execute(sql!(migration.sql.as_str().to_owned())).await?;
        }
        Ok(())
    }

    /// Sets what the migrations cannot, because only one of the databases understands it.
    pub async fn tune(&mut self) -> Result<(), OpenError> {
        let tuning = match self.connection() {
            Connection::Postgres(_) => TABLE_SETTINGS,
            Connection::Sqlite(_) => "PRAGMA journal_mode = WAL",
        };
        self.set_timeout(Duration::from_mins(1));
        self.execute(sql!(tuning)).await?;
        Ok(())
    }
}
