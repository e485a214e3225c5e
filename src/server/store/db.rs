//! One way to run a statement on either database, always within a deadline.

use std::borrow::Cow;
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, PgPool, Postgres, Sqlite, SqlitePool};
use tokio::time::{Instant, timeout_at};

use super::{StoreError, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::input::{Code, Email, Name};
use crate::server::token::Hash;

/// How long ordinary work may take, from asking for a connection to the last answer.
pub const PATIENCE: Duration = Duration::from_secs(3);

/// A statement, and the values of its `$1`, `$2` and so on.
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::server::store::db::Sql::new($text, vec![$($crate::server::store::db::ToParam::to_param(&$value)),*])
    };
}

pub struct Sql<'a> {
    text: Cow<'static, str>,
    params: Vec<Param<'a>>,
    /// Whether the statement recurs, and so is worth keeping prepared.
    recurs: bool,
}

impl<'a> Sql<'a> {
    pub fn new(text: &'static str, params: Vec<Param<'a>>) -> Self {
        // SQLite would take a missing value for NULL.
        debug_assert!(!text.contains(&format!("${}", params.len() + 1)), "too few values for {text}");
        Self { text: text.into(), params, recurs: true }
    }

    /// Puts `items`, of which there must be some, in place of `{list}`.
    pub fn list(mut self, items: impl IntoIterator<Item = Param<'a>>) -> Self {
        let start = self.params.len();
        self.params.extend(items);
        // Repeating the last item up to a power of two keeps the prepared statements few.
        let last = *self.params.last().expect("the list has items");
        self.params.resize(start + (self.params.len() - start).next_power_of_two(), last);
        self.text = self.text.replace("{list}", &placeholders(start, self.params.len())).into();
        self
    }

    /// Puts `values`, in rows of `width`, in place of `{rows}`.
    pub fn rows(mut self, width: usize, values: impl IntoIterator<Item = Param<'a>>) -> Self {
        let start = self.params.len();
        self.params.extend(values);
        let starts = (start..self.params.len()).step_by(width);
        let rows: Vec<_> = starts.map(|at| format!("({})", placeholders(at, at + width))).collect();
        Self { text: self.text.replace("{rows}", &rows.join(",")).into(), recurs: false, ..self }
    }

    /// Puts names from our own schema in place of `marker`.
    pub fn naming(self, marker: &str, names: &str) -> Self {
        Self { text: self.text.replace(marker, names).into(), ..self }
    }
}

fn placeholders(after: usize, last: usize) -> String {
    (after + 1..=last).map(|number| format!("${number}")).collect::<Vec<_>>().join(",")
}

#[derive(Clone, Copy)]
pub enum Param<'a> {
    Text(Option<&'a str>),
    Integer(i64),
    Boolean(bool),
}

pub trait ToParam {
    fn to_param(&self) -> Param<'_>;
}

macro_rules! to_param {
    ($($kind:ty: |$value:ident| $param:expr;)*) => {$(
        impl ToParam for $kind {
            fn to_param(&self) -> Param<'_> {
                let $value = self;
                $param
            }
        }
    )*};
}

to_param! {
    bool: |value| Param::Boolean(*value);
    i64: |value| Param::Integer(*value);
    Timestamp: |value| Param::Integer(value.0);
    str: |value| Param::Text(Some(value));
    String: |value| Param::Text(Some(value));
    Option<String>: |value| Param::Text(value.as_deref());
    Code: |value| Param::Text(Some(value.as_str()));
    Email: |value| Param::Text(Some(value.as_str()));
    Name: |value| Param::Text(Some(value.as_str()));
    Hash: |value| Param::Text(Some(value.as_str()));
    super::AccountId: |value| Param::Text(Some(value.as_str()));
}

impl<T: ToParam + ?Sized> ToParam for &T {
    fn to_param(&self) -> Param<'_> {
        T::to_param(self)
    }
}

/// A type that rows of both databases can be read into.
pub trait Row: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin {}

impl<T: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin> Row for T {}

#[derive(Clone)]
pub enum Pool {
    Postgres(PgPool),
    Sqlite(SqlitePool),
}

impl Pool {
    pub async fn acquire(&self) -> StoreResult<Db> {
        let deadline = Instant::now() + PATIENCE;
        let connection = match self {
            Self::Postgres(pool) => Connection::Postgres(pool.acquire().await?),
            Self::Sqlite(pool) => Connection::Sqlite(pool.acquire().await?),
        };
        Ok(Db { connection, deadline, in_statement: false, in_transaction: false })
    }
}

pub enum Connection {
    Postgres(PoolConnection<Postgres>),
    Sqlite(PoolConnection<Sqlite>),
}

/// A connection. If it is dropped in a statement or a transaction it is closed, not reused: that
/// rolls the work back, and keeps a connection that will never answer out of the pool.
pub struct Db {
    pub connection: Connection,
    deadline: Instant,
    in_statement: bool,
    in_transaction: bool,
}

/// Binds `$sql` to `$make(text)` and runs it with `$finish`, once for each kind of connection.
macro_rules! run {
    ($db:ident, $sql:ident, $make:path, |$query:ident, $on:ident| $finish:expr) => {{
        $db.in_statement = true;
        let result = match &mut $db.connection {
            Connection::Postgres(on) => run!(@on on, $db, $sql, $make, |$query, $on| $finish),
            Connection::Sqlite(on) => run!(@on on, $db, $sql, $make, |$query, $on| $finish),
        };
        let answer = result.map_err(|_| StoreError::Timeout)??;
        $db.in_statement = false;
        Ok(answer)
    }};
    (@on $connection:ident, $db:ident, $sql:ident, $make:path, |$query:ident, $on:ident| $finish:expr) => {{
        let $query = $make(AssertSqlSafe(&*$sql.text)).persistent($sql.recurs);
        let $query = $sql.params.into_iter().fold($query, |query, param| match param {
            Param::Text(text) => query.bind(text),
            Param::Integer(integer) => query.bind(integer),
            Param::Boolean(boolean) => query.bind(boolean),
        });
        let $on = &mut **$connection;
        timeout_at($db.deadline, async { $finish }).await
    }};
}

impl Db {
    /// Gives the work from here on `span` to finish.
    pub fn allow(&mut self, span: Duration) {
        self.deadline = Instant::now() + span;
    }

    /// Runs a statement, and gives the number of rows that it changed.
    pub async fn execute(&mut self, sql: Sql<'_>) -> StoreResult<u64> {
        run!(self, sql, sqlx::query, |query, on| query.execute(on).await.map(|done| done.rows_affected()))
    }

    pub async fn all<T: Row>(&mut self, sql: Sql<'_>) -> StoreResult<Vec<T>> {
        run!(self, sql, sqlx::query_as, |query, on| query.fetch_all(on).await)
    }

    /// Reads every row even so: stopping at the first would hide a failed commit on SQLite.
    pub async fn optional<T: Row>(&mut self, sql: Sql<'_>) -> StoreResult<Option<T>> {
        Ok(self.all(sql).await?.into_iter().next())
    }

    /// Runs a statement that gives one number.
    pub async fn number(&mut self, sql: Sql<'_>) -> StoreResult<i64> {
        let (number,) = self.optional(sql).await?.ok_or(sqlx::Error::RowNotFound)?;
        Ok(number)
    }

    /// Runs a statement that gives one column of text.
    pub async fn texts(&mut self, sql: Sql<'_>) -> StoreResult<Vec<String>> {
        Ok(self.all::<(String,)>(sql).await?.into_iter().map(|(text,)| text).collect())
    }

    pub async fn begin(self) -> StoreResult<Self> {
        match self.connection {
            Connection::Postgres(_) => self.begin_with("BEGIN").await,
            // A deferred transaction that reads and then writes would fail instead of waiting.
            Connection::Sqlite(_) => self.begin_with("BEGIN IMMEDIATE").await,
        }
    }

    pub async fn begin_with(mut self, statement: &'static str) -> StoreResult<Self> {
        self.in_transaction = true;
        self.execute(sql!(statement)).await?;
        Ok(self)
    }

    pub async fn commit(&mut self) -> StoreResult<()> {
        self.end_with("COMMIT").await
    }

    pub async fn rollback(&mut self) -> StoreResult<()> {
        self.end_with("ROLLBACK").await
    }

    async fn end_with(&mut self, statement: &'static str) -> StoreResult<()> {
        self.execute(sql!(statement)).await?;
        self.in_transaction = false;
        Ok(())
    }

    /// Has the connection closed when this is dropped.
    pub fn discard(&mut self) {
        match &mut self.connection {
            Connection::Postgres(connection) => connection.close_on_drop(),
            Connection::Sqlite(connection) => connection.close_on_drop(),
        }
    }
}

impl Drop for Db {
    fn drop(&mut self) {
        if self.in_statement || self.in_transaction {
            self.discard();
        }
    }
}
