//! The statements that commit a batch of saves, each a compare-and-swap on the room's version.

use std::collections::HashSet;

use sqlx::PgConnection;

use super::db::{Connection, Db, PATIENCE, Param, Pool, ToParam};
use super::feed::CHANNEL;
use super::open::pool_of;
use super::{GameRow, RoomRow, Save, Store, StoreError, StoreResult};
use crate::server::input::Code;

/// Holds a connection of its own, so that no flood of other requests can keep a move waiting.
pub struct Batcher {
    store: Store,
    db: Option<Db>,
}

impl Batcher {
    pub fn new(store: &Store) -> Self {
        Self { store: store.clone(), db: None }
    }

    pub fn is_connected(&self) -> bool {
        self.db.is_some()
    }

    /// Commits the saves whose swap succeeds, and gives their codes.
    pub async fn write(&mut self, saves: &[Save]) -> StoreResult<HashSet<Code>> {
        let written = self.try_write(saves).await;
        if written.is_err() {
            self.store.feed.change_own_mark();
        }
        written
    }

    async fn try_write(&mut self, saves: &[Save]) -> StoreResult<HashSet<Code>> {
        let mut db = match self.db.take() {
            Some(db) => db,
            None => self.connect().await?,
        };
        db.allow(PATIENCE);
        let written = if let Connection::Postgres(connection) = &mut db.connection {
            let mark = self.store.feed.own_mark();
            let written = tokio::time::timeout(PATIENCE, write_postgres(connection, saves, &mark)).await;
            written.map_err(|_| StoreError::Timeout)??
        } else {
            db = db.begin().await?;
            write_sqlite(&mut db, saves).await?
        };
        self.db = Some(db);
        Ok(written)
    }

    async fn connect(&self) -> StoreResult<Db> {
        let pool = match &self.store.pool {
            Pool::Postgres(pool) => {
                let options = (*pool.connect_options()).clone().application_name("noughts writer").options([
                    // A batch that we have given up on should not wait on for its locks.
                    ("statement_timeout", "5s"),
                ]);
                Pool::Postgres(pool_of(1).connect_lazy_with(options))
            }
            Pool::Sqlite(pool) => {
                Pool::Sqlite(pool_of(1).connect_lazy_with((*pool.connect_options()).clone()))
            }
        };
        let mut db = pool.acquire().await?;
        db.discard();
        Ok(db)
    }
}

/// One statement, so one round trip, writes the rooms and their games and sends the notice.
async fn write_postgres(
    connection: &mut PgConnection,
    saves: &[Save],
    mark: &str,
) -> StoreResult<HashSet<Code>> {
    const WRITE: &str = "
        WITH saved AS (
            UPDATE rooms SET version = new.version, host_id = new.host_id, guest_id = new.guest_id,
                guest_cookie = new.guest_cookie, closed = new.closed, changed_at = new.changed_at, state = new.state
            FROM unnest($1::text[], $2::bigint[], $3::text[], $4::text[], $5::text[], $6::boolean[], $7::bigint[], $8::text[])
                AS new (code, version, host_id, guest_id, guest_cookie, closed, changed_at, state)
            WHERE rooms.code = new.code AND rooms.version = new.version - 1
            RETURNING rooms.code
        ), recorded AS (
            INSERT INTO games (id, host_id, host_name, guest_id, guest_name, starter, notation, resigned, finished_at)
            SELECT id, host_id, host_name, guest_id, guest_name, starter, notation, resigned, finished_at
            FROM unnest($9::text[], $10::text[], $11::text[], $12::text[], $13::text[], $14::text[], $15::text[],
                        $16::text[], $17::text[], $18::bigint[])
                AS new (code, id, host_id, host_name, guest_id, guest_name, starter, notation, resigned, finished_at)
            WHERE (code IN (SELECT code FROM saved)) IS TRUE
        )
        SELECT codes, pg_notify($19, $20 || ' ' || codes)::text
        FROM (SELECT string_agg(code, ' ') AS codes FROM saved) AS batch WHERE codes IS NOT NULL";

    fn column<'a, R, T>(rows: &[&'a R], field: impl Fn(&'a R) -> T) -> Vec<T> {
        rows.iter().map(|&row| field(row)).collect()
    }
    let rooms: Vec<&RoomRow> = saves.iter().map(|save| &save.room).collect();
    let (finished, games): (Vec<&str>, Vec<&GameRow>) =
        saves.iter().filter_map(|save| Some((save.room.code.as_str(), save.game.as_ref()?))).unzip();

    let written: Vec<String> = sqlx::query_scalar(WRITE)
        .bind(column(&rooms, |room| room.code.as_str()))
        .bind(column(&rooms, |room| room.version))
        .bind(column(&rooms, |room| room.host_id.as_deref()))
        .bind(column(&rooms, |room| room.guest_id.as_deref()))
        .bind(column(&rooms, |room| room.guest_cookie.as_deref()))
        .bind(column(&rooms, |room| room.closed))
        .bind(column(&rooms, |room| room.changed_at.0))
        .bind(column(&rooms, |room| room.state.as_str()))
        .bind(finished)
        .bind(column(&games, |game| game.id.as_str()))
        .bind(column(&games, |game| game.host_id.as_deref()))
        .bind(column(&games, |game| game.host_name.as_deref()))
        .bind(column(&games, |game| game.guest_id.as_deref()))
        .bind(column(&games, |game| game.guest_name.as_deref()))
        .bind(column(&games, |game| game.starter.as_str()))
        .bind(column(&games, |game| game.notation.as_str()))
        .bind(column(&games, |game| game.resigned.as_deref()))
        .bind(column(&games, |game| game.finished_at.0))
        .bind(CHANNEL)
        .bind(mark)
        // Reading to the end waits for the commit, which comes after the row.
        .fetch_all(connection)
        .await?;
    Ok(written.iter().flat_map(|codes| codes.split(' ')).filter_map(Code::parse).collect())
}

/// Finishes the transaction. Each statement is a hop to SQLite's thread, so the rooms go as one.
async fn write_sqlite(tx: &mut Db, saves: &[Save]) -> StoreResult<HashSet<Code>> {
    let rooms: Vec<_> = saves
        .iter()
        .map(|Save { room, .. }| {
            let RoomRow { code, version, host_id, guest_id, guest_cookie, closed, changed_at, state } = room;
            (code.as_str(), version, host_id, guest_id, guest_cookie, closed, changed_at, state)
        })
        .collect();
    let rooms = serde_json::to_string(&rooms).expect("plain values serialise");
    let update = "UPDATE rooms SET version = value ->> 1, host_id = value ->> 2, guest_id = value ->> 3,
                      guest_cookie = value ->> 4, closed = value ->> 5, changed_at = value ->> 6, state = value ->> 7
                  FROM json_each($1) WHERE code = value ->> 0 AND version = (value ->> 1) - 1
                  RETURNING code";
    let written: HashSet<_> =
        tx.texts(sql!(update, rooms)).await?.iter().filter_map(|code| Code::parse(code)).collect();

    let games =
        saves.iter().filter(|save| written.contains(&save.room.code)).filter_map(|save| save.game.as_ref());
    let values: Vec<_> = games.flat_map(game_values).collect();
    if !values.is_empty() {
        let insert = sql!(
            "INSERT INTO games (id, host_id, host_name, guest_id, guest_name, starter, notation, resigned, finished_at)
             VALUES {rows}"
        );
        tx.execute(insert.rows(9, values)).await?;
    }
    tx.commit().await.map(|()| written)
}

fn game_values(game: &GameRow) -> [Param<'_>; 9] {
    [
        game.id.to_param(),
        game.host_id.to_param(),
        game.host_name.to_param(),
        game.guest_id.to_param(),
        game.guest_name.to_param(),
        game.starter.to_param(),
        game.notation.to_param(),
        game.resigned.to_param(),
        game.finished_at.to_param(),
    ]
}
