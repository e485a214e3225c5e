//! One statement, so one round trip, writes a batch and sends its notices.

use std::collections::HashSet;

use sqlx::{AssertSqlSafe, PgConnection};

use crate::server::input::Code;
use crate::server::store::feed::CHANNEL;
use crate::server::store::sql::json_array;
use crate::server::store::{RoomRow, Save};

// What someone else has locked is skipped. Taking a lock adds half to the cost of the update, so it is
// tried only if `xmax`, a row's last locker, is someone other than the transaction that wrote the row.
const SWAP_ROOMS: &str = "
    WITH saved AS (
        UPDATE rooms SET closed = new.closed, version = new.version, changed_at = new.changed_at, play = new.play,
            clock_runs = new.clock_runs
        FROM unnest($1, $2, $3, $4, $5, $10) AS new (code, closed, version, changed_at, play, clock_runs)
        WHERE rooms.code = new.code AND rooms.version = new.version - 1 AND (rooms.xmax IN ('0', rooms.xmin)
            OR EXISTS (SELECT FROM rooms WHERE code = new.code FOR NO KEY UPDATE SKIP LOCKED))";

const LOCK_SEATS: &str = "
        AND new.code NOT IN (
            SELECT code FROM json_populate_recordset(NULL::seats, $6::json) AS seated WHERE NOT EXISTS (
                SELECT FROM seats WHERE code = seated.code AND NOT EXISTS (
                    SELECT FROM (VALUES (seated.host_id, host_id), (seated.guest_id, guest_id)) AS seat (new_id, old_id)
                    WHERE new_id <> COALESCE(old_id, '') AND NOT EXISTS (
                        SELECT FROM accounts WHERE id = new_id AND deleted_at IS NULL FOR KEY SHARE SKIP LOCKED))
                FOR NO KEY UPDATE SKIP LOCKED))";

const RETURN_CODES: &str = " RETURNING rooms.code)";

// Here and below, `IS TRUE` has Postgres hash the saved codes once, instead of joining to them.
const SET_SEATS: &str = ",
    seated AS (
        UPDATE seats SET owner_id = new.owner_id, host_id = new.host_id, host_cookie = new.host_cookie,
            guest_id = new.guest_id, guest_cookie = new.guest_cookie, seating = new.seating
        FROM json_populate_recordset(NULL::seats, $6::json) AS new
        WHERE seats.code = new.code AND (new.code IN (SELECT code FROM saved)) IS TRUE
    )";

const RECORD_GAMES: &str = ",
    recorded AS (
        INSERT INTO games SELECT * FROM json_populate_recordset(NULL::games, $7::json)
        WHERE (room IN (SELECT code FROM saved)) IS TRUE
    )";

const ANNOUNCE: &str = "
    SELECT string_agg(code, ' '), pg_notify($8, $9 || ' ' || string_agg(code, ' '))::text
    FROM saved HAVING COUNT(*) > 0";

pub async fn write(db: &mut PgConnection, saves: &[Save], origin: &str) -> sqlx::Result<HashSet<Code>> {
    let seats: Vec<_> = saves.iter().flat_map(|save| &save.seats).collect();
    let games: Vec<_> = saves.iter().flat_map(|save| &save.game).collect();

    // Postgres pays to start each part, even one that has no rows. It accepts a missing part's unused
    // values, because sqlx declares their types. An empty batch is a readiness check, and has every part.
    let is_check = saves.is_empty();
    let (lock_seats, set_seats) =
        if is_check || !seats.is_empty() { (LOCK_SEATS, SET_SEATS) } else { ("", "") };
    let record_games = if is_check || !games.is_empty() { RECORD_GAMES } else { "" };
    let statement = [SWAP_ROOMS, lock_seats, RETURN_CODES, set_seats, record_games, ANNOUNCE].concat();

    let written: Vec<String> = sqlx::query_scalar(AssertSqlSafe(statement))
        .bind(column(saves, |room| room.code.as_str()))
        .bind(column(saves, |room| room.closed))
        .bind(column(saves, |room| room.version))
        .bind(column(saves, |room| room.changed_at.0))
        .bind(column(saves, |room| room.play.as_str()))
        .bind(json_array(seats.iter()))
        .bind(json_array(games.iter()))
        .bind(CHANNEL)
        .bind(origin)
        .bind(column(saves, |room| room.clock_runs))
        // Reading to the end waits for the commit, which comes after the row.
        .fetch_all(db)
        .await?;
    Ok(written.iter().flat_map(|codes| codes.split(' ')).filter_map(Code::parse).collect())
}

fn column<'a, T>(saves: &'a [Save], field: impl Fn(&'a RoomRow) -> T) -> Vec<T> {
    saves.iter().map(|save| field(&save.room)).collect()
}
