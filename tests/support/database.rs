use std::path::PathBuf;

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;
use url::Url;

/// An empty database: on the Postgres of `TEST_DATABASE_URL` if that is set, and otherwise SQLite.
pub struct Database {
    pub url: String,
    folder: Option<TempDir>,
}

impl Database {
    pub async fn new() -> Self {
        if admin_url().is_some() { Self::postgres().await } else { Self::sqlite() }
    }

    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self {
            url: format!("sqlite://{}/noughts.db?mode=rwc", folder.path().display()),
            folder: Some(folder),
        }
    }

    pub async fn postgres() -> Self {
        let admin = admin_url().expect("set TEST_DATABASE_URL; `.ci/postgres start` prints one");
        let name = format!("noughts_test_{}", nanoid::nanoid!(16, &['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h']));
        texts(&admin, &format!("CREATE DATABASE {name}")).await;
        let mut url = Url::parse(&admin).unwrap();
        url.set_path(&name);
        Self { url: url.into(), folder: None }
    }

    /// Where SQLite keeps it.
    pub fn file(&self) -> PathBuf {
        self.folder.as_ref().unwrap().path().join("noughts.db")
    }

    pub fn is_postgres(&self) -> bool {
        self.folder.is_none()
    }

    /// Runs a statement that gives one column of text, or nothing.
    pub async fn texts(&self, sql: &str) -> Vec<String> {
        texts(&self.url, sql).await
    }

    pub async fn count(&self, rows: &str) -> usize {
        self.texts(&format!("SELECT CAST(COUNT(*) AS TEXT) FROM {rows}")).await[0].parse().unwrap()
    }

    /// Every value in every table.
    pub async fn dump(&self) -> String {
        let columns = if self.is_postgres() {
            "SELECT table_name || ' ' || column_name FROM information_schema.columns WHERE table_schema = 'public'"
        } else {
            "SELECT t.name || ' ' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        };
        let columns = self.texts(columns).await;
        let selects =
            columns.iter().filter(|column| !column.starts_with("noughts_migrations")).map(|column| {
                let (table, column) = column.split_once(' ').unwrap();
                format!(
                    "SELECT '{table}: ' || CAST({column} AS TEXT) FROM {table} WHERE {column} IS NOT NULL"
                )
            });
        self.texts(&selects.collect::<Vec<_>>().join(" UNION ALL ")).await.join("\n")
    }

    /// Whether any table has this text, in any case.
    pub async fn holds(&self, text: &str) -> bool {
        self.dump().await.to_lowercase().contains(&text.to_lowercase())
    }

    /// How many of Postgres's sessions are waiting for a lock.
    pub async fn lock_waiters(&self) -> usize {
        self.count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'").await
    }

    pub async fn outbox_empties(&self) {
        super::eventually("the outbox to empty", async || self.count("outbox").await == 0).await;
    }

    /// Makes the schema as it was at migration `version`, and runs each line of `rows`.
    pub async fn fill(&self, version: i64, rows: &str) {
        let mut migrator = sqlx_macros::migrate!("./migrations");
        migrator.dangerous_set_table_name("noughts_migrations");
        if self.is_postgres() {
            migrator.run_to(version, &mut PgConnection::connect(&self.url).await.unwrap()).await.unwrap();
        } else {
            migrator.run_to(version, &mut SqliteConnection::connect(&self.url).await.unwrap()).await.unwrap();
        }
        for row in rows.lines().filter(|line| !line.starts_with("--")) {
            self.texts(row).await;
        }
    }

    /// As `user disable` does if it is cut short, so that the account's rooms and tournaments are still open.
    pub async fn disable(&self, email: &str) {
        self.texts(&format!("UPDATE accounts SET disabled = TRUE WHERE email = '{email}'")).await;
        self.texts("DELETE FROM sign_ins WHERE account_id IN (SELECT id FROM accounts WHERE disabled)").await;
    }

    /// Keeps every room from being saved until the result is dropped.
    pub async fn block_saves(&self) -> Box<dyn Send> {
        if self.is_postgres() {
            self.hold("LOCK rooms IN EXCLUSIVE MODE").await
        } else {
            let mut holder = SqliteConnection::connect(&self.url).await.unwrap();
            sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut holder).await.unwrap();
            Box::new(holder)
        }
    }

    /// On Postgres, keeps the locks that a statement takes until the result is dropped.
    pub async fn hold(&self, sql: &str) -> Box<dyn Send> {
        let mut holder = PgConnection::connect(&self.url).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(format!("BEGIN; {sql}"))).execute(&mut holder).await.unwrap();
        Box::new(holder)
    }

    /// Fails any statement that would change or delete a row of `table` that meets `condition`.
    pub async fn protect(&self, table: &str, condition: &str) {
        let action = if self.is_postgres() {
            let raise = "BEGIN RAISE 'a protected row'; END";
            self.texts(&format!("CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $${raise}$$"))
                .await;
            "EXECUTE FUNCTION refuse()"
        } else {
            "BEGIN SELECT RAISE(ABORT, 'a protected row'); END"
        };
        for event in ["UPDATE", "DELETE"] {
            let on = format!("BEFORE {event} ON {table} FOR EACH ROW WHEN (OLD.{condition})");
            self.texts(&format!("CREATE TRIGGER refuse_{event} {on} {action}")).await;
        }
    }

    pub async fn unprotect(&self) {
        if self.is_postgres() {
            self.texts("DROP FUNCTION refuse CASCADE").await;
        } else {
            self.texts("DROP TRIGGER refuse_update; DROP TRIGGER refuse_delete").await;
        }
    }

    /// Changes a setting of Postgres, for the connections that are opened from now on.
    pub async fn set(&self, setting: &str) {
        texts(&admin_url().unwrap(), &format!("ALTER DATABASE {} SET {setting}", self.name())).await;
    }

    pub fn name(&self) -> String {
        Url::parse(&self.url).unwrap().path()[1..].to_owned()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let (Some(admin), true) = (admin_url(), self.is_postgres()) else { return };
        let sql = format!("DROP DATABASE {} WITH (FORCE)", self.name());
        let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        // Not waited for: Postgres first waits for any connection that this test has half opened.
        std::thread::spawn(move || runtime().block_on(texts(&admin, &sql)));
    }
}

fn admin_url() -> Option<String> {
    std::env::var("TEST_DATABASE_URL").ok().filter(|url| !url.is_empty())
}

async fn texts(url: &str, sql: &str) -> Vec<String> {
    let rows = if url.starts_with("sqlite") {
        let mut connection = SqliteConnection::connect(url).await.unwrap();
        let rows = sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&mut connection).await;
        connection.close().await.and(rows)
    } else {
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&mut PgConnection::connect(url).await.unwrap()).await
    };
    rows.unwrap_or_else(|error| panic!("{sql}: {error}"))
}
