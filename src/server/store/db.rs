//! One way to run a statement on either database, always within a deadline.

use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, PgConnection, Postgres, Sqlite, SqliteConnection, Transaction};
use tokio::time::timeout;

use super::admission::Permit;
use super::sql::{Param, Sql};
use super::write_queue::{Turn, WriteQueue};
use super::{StoreError, StoreResult};

/// How long a statement may go unanswered, from when it is sent, before its connection is given up.
pub const STATEMENT_TIMEOUT: Duration = Duration::from_secs(3);

/// A type that rows of both databases can be read into.
pub trait Row: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin {}

impl<T: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin> Row for T {}

/// A row that may not decode, as SQLite lets any column hold anything. It then fails no other row.
pub struct Decoded<T>(pub StoreResult<T>);

impl<'r, R: sqlx::Row, T: FromRow<'r, R>> FromRow<'r, R> for Decoded<T> {
    fn from_row(row: &'r R) -> sqlx::Result<Self> {
        Ok(Self(T::from_row(row).map_err(StoreError::from)))
    }
}

/// What a pool has lent. It goes back when it is dropped, and sqlx then rolls back an unfinished transaction.
pub enum Lent {
    Postgres(PoolConnection<Postgres>),
    Sqlite(PoolConnection<Sqlite>, WriteQueue),
    PostgresTransaction(Transaction<'static, Postgres>),
    SqliteTransaction(Transaction<'static, Sqlite>, Turn),
}

pub enum Connection<'a> {
    Postgres(&'a mut PgConnection),
    Sqlite(&'a mut SqliteConnection),
}

/// A connection or a transaction.
pub struct Db {
    lent: Lent,
    timeout: Duration,
    _permit: Permit,
}

/// Binds `$sql` to `$make(text)` and runs it with `$finish`, once for each kind of connection.
macro_rules! run {
    ($db:ident, $sql:ident, $make:path, |$query:ident, $on:ident| $finish:expr) => {
        $db.run(|connection| async move {
            match connection {
                Connection::Postgres(on) => run!(@on on, $sql, $make, |$query, $on| $finish),
                Connection::Sqlite(on) => run!(@on on, $sql, $make, |$query, $on| $finish),
            }
        })
        .await
    };
    (@on $connection:ident, $sql:ident, $make:path, |$query:ident, $on:ident| $finish:expr) => {{
        let $query = $make(AssertSqlSafe(&*$sql.text)).persistent($sql.recurs);
        let $query = $sql.params.into_iter().fold($query, |query, param| match param {
            Param::Text(text) => query.bind(text),
            Param::Integer(integer) => query.bind(integer),
            Param::Boolean(boolean) => query.bind(boolean),
        });
        let $on = $connection;
        $finish
    }};
}

impl Db {
    pub fn new(lent: Lent, permit: Permit) -> Self {
        Self { lent, timeout: STATEMENT_TIMEOUT, _permit: permit }
    }

    pub fn connection(&mut self) -> Connection<'_> {
        match &mut self.lent {
            Lent::Postgres(connection) => Connection::Postgres(connection),
            Lent::Sqlite(connection, _) => Connection::Sqlite(connection),
            Lent::PostgresTransaction(transaction) => Connection::Postgres(transaction),
            Lent::SqliteTransaction(transaction, _) => Connection::Sqlite(transaction),
        }
    }

    pub fn is_postgres(&self) -> bool {
        matches!(self.lent, Lent::Postgres(_) | Lent::PostgresTransaction(_))
    }

    /// Gives each statement from here on this long to answer.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// Runs one statement that is given to sqlx directly.
    pub async fn run<'a, T, F>(&'a mut self, statement: impl FnOnce(Connection<'a>) -> F) -> StoreResult<T>
    where
        F: Future<Output = sqlx::Result<T>>,
    {
        Ok(timeout(self.timeout, statement(self.connection())).await??)
    }

    /// Runs a statement, and gives the number of rows that it changed.
    pub async fn execute(&mut self, sql: Sql<'_>) -> StoreResult<u64> {
        let turn = self.turn_for(&sql).await?;
        let answer = run!(self, sql, sqlx::query, |query, on| query
            .execute(on)
            .await
            .map(|done| done.rows_affected()));
        self.check(answer, turn)
    }

    pub async fn all<T: Row>(&mut self, sql: Sql<'_>) -> StoreResult<Vec<T>> {
        let turn = self.turn_for(&sql).await?;
        let answer = run!(self, sql, sqlx::query_as, |query, on| query.fetch_all(on).await);
        self.check(answer, turn)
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

    /// Outside a transaction, each statement has been committed already.
    pub async fn commit(self) -> StoreResult<()> {
        match self.lent {
            Lent::PostgresTransaction(transaction) => Ok(timeout(self.timeout, transaction.commit()).await??),
            Lent::SqliteTransaction(transaction, mut turn) => {
                let committed = timeout(self.timeout, transaction.commit()).await;
                turn.has_failed |= !matches!(committed, Ok(Ok(())));
                Ok(committed??)
            }
            Lent::Postgres(_) | Lent::Sqlite(..) => Ok(()),
        }
    }

    /// Has a connection to Postgres closed when this is dropped, instead of going back to its pool.
    pub fn close_on_drop(&mut self) {
        if let Lent::Postgres(connection) = &mut self.lent {
            connection.close_on_drop();
        }
    }

    /// Waits for SQLite's other writers if this statement writes. A transaction has its turn already.
    async fn turn_for(&mut self, sql: &Sql<'_>) -> StoreResult<Option<Turn>> {
        match &mut self.lent {
            Lent::Sqlite(_, queue) if !sql.text.trim_start().starts_with("SELECT") => {
                queue.wait_for_turn().await.map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Notes a failed write to SQLite, and gives up a connection that is no longer worth keeping.
    fn check<T>(&mut self, answer: StoreResult<T>, mut turn: Option<Turn>) -> StoreResult<T> {
        if let (Some(turn), _) | (_, Lent::SqliteTransaction(_, turn)) = (&mut turn, &mut self.lent) {
            turn.has_failed |= answer.is_err();
        }
        if answer.as_ref().is_err_and(StoreError::breaks_connection) {
            self.close_on_drop();
        }
        answer
    }
}
