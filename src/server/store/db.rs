//! One way to run a statement on either database, always within a deadline.

use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Connection as _, FromRow, Postgres, Sqlite};
use tokio::time::timeout;

use super::admission::Permit;
use super::sql::{Param, Sql};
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

pub enum Connection {
    Postgres(PoolConnection<Postgres>),
    Sqlite(PoolConnection<Sqlite>),
}

/// A connection, which goes back to its pool when this is dropped unless it has stopped answering.
/// An unfinished transaction is rolled back first.
pub struct Db {
    /// Taken only by `drop`.
    connection: Option<Connection>,
    permit: Permit,
    timeout: Duration,
    in_statement: bool,
    in_transaction: bool,
    is_discarded: bool,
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
        let $on = &mut **$connection;
        $finish
    }};
}

impl Db {
    pub fn new(connection: Connection, permit: Permit) -> Self {
        Self {
            connection: Some(connection),
            permit,
            timeout: STATEMENT_TIMEOUT,
            in_statement: false,
            in_transaction: false,
            is_discarded: false,
        }
    }

    pub fn connection(&mut self) -> &mut Connection {
        self.connection.as_mut().expect("held until dropped")
    }

    /// Gives each statement from here on this long to answer.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// Runs one statement that is given to sqlx directly.
    pub async fn run<'a, T, F>(
        &'a mut self,
        statement: impl FnOnce(&'a mut Connection) -> F,
    ) -> StoreResult<T>
    where
        F: Future<Output = sqlx::Result<T>>,
    {
        self.in_statement = true;
        let connection = self.connection.as_mut().expect("held until dropped");
        let answer = async { Ok(timeout(self.timeout, statement(connection)).await??) }.await;
        self.in_statement = false;
        self.is_discarded |= answer.as_ref().is_err_and(StoreError::breaks_connection);
        answer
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

    pub async fn begin(mut self) -> StoreResult<Self> {
        let begin = match self.connection() {
            Connection::Postgres(_) => "BEGIN",
            // A deferred transaction that reads and then writes would fail instead of waiting.
            Connection::Sqlite(_) => "BEGIN IMMEDIATE",
        };
        self.in_transaction = true;
        self.execute(sql!(begin)).await?;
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
        self.is_discarded = true;
    }

    /// Waits for the answer that nobody wants any more, and ends the transaction.
    async fn clean_up(&mut self) {
        let answer = if self.in_transaction { self.rollback().await } else { self.ping().await };
        self.is_discarded = answer.is_err();
    }

    async fn ping(&mut self) -> StoreResult<()> {
        self.run(|connection| async move {
            match connection {
                Connection::Postgres(on) => on.ping().await,
                Connection::Sqlite(on) => on.ping().await,
            }
        })
        .await
    }
}

impl Drop for Db {
    fn drop(&mut self) {
        let Some(mut connection) = self.connection.take() else { return };
        if self.is_discarded {
            match &mut connection {
                Connection::Postgres(connection) => connection.close_on_drop(),
                Connection::Sqlite(connection) => connection.close_on_drop(),
            }
        } else if self.in_statement || self.in_transaction {
            // Visitors hang up most when the site is busiest, which is no time to open new connections.
            let mut abandoned = Self::new(connection, std::mem::take(&mut self.permit));
            abandoned.in_transaction = self.in_transaction;
            // Until it answers, in case the task is dropped at a stop.
            abandoned.discard();
            tokio::spawn(async move { abandoned.clean_up().await });
        }
    }
}
