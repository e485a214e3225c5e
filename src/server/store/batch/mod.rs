//! Writes a batch of saves, each a compare-and-swap on the room's version.

mod postgres;
mod sqlite;

use std::collections::HashSet;

use super::db::{Connection, Db};
use super::{Save, StoreResult};
use crate::server::input::Code;

/// Their codes must fit in one notification, which Postgres limits to 8,000 bytes.
pub const MAX_SAVES: usize = 1_000;

/// Writes the saves whose swap succeeds, and gives their codes. It waits for no row's lock, and
/// gives no seat to an account that has been deleted: such a save is left out too.
///
/// On Postgres it is one statement, which also sends their notices from `origin`. On SQLite it needs a transaction.
pub async fn write(db: &mut Db, saves: &[Save], origin: &str) -> StoreResult<HashSet<Code>> {
    if !db.is_postgres() {
        return sqlite::write(db, saves).await;
    }
    db.run(|connection| match connection {
        Connection::Postgres(connection) => postgres::write(connection, saves, origin),
        Connection::Sqlite(_) => unreachable!("it was dealt with above"),
    })
    .await
}
