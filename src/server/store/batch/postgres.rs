//! One statement, so one round trip, writes a batch and sends its notice.

use std::collections::HashSet;

use sqlx::{AssertSqlSafe, PgConnection};

use crate::server::input::Code;
use crate::server::store::Save;
use crate::server::store::feed::CHANNEL;

// Whatever is written is locked first, and what someone else has locked is skipped.
const LOCK_ROOMS: &str = "
    WITH locked AS (
        SELECT new.*, old.ctid AS place
        FROM unnest($1, $2, $3, $4, $5) AS new (code, closed, version, changed_at, play),
            LATERAL (SELECT ctid FROM rooms WHERE code = new.code AND version = new.version - 1
                     FOR NO KEY UPDATE SKIP LOCKED) AS old";

const LOCK_SEATS: &str = "
        WHERE new.code NOT IN (
            SELECT code FROM unnest($6, $8) AS seated (code, guest_id) WHERE NOT EXISTS (
                SELECT FROM seats WHERE code = seated.code AND (
                    seated.guest_id IS NULL OR seated.guest_id = guest_id OR EXISTS (
                        SELECT FROM accounts WHERE id = seated.guest_id AND deleted_at IS NULL
                        FOR KEY SHARE SKIP LOCKED))
                FOR NO KEY UPDATE SKIP LOCKED))";

const SWAP_ROOMS: &str = "
    ), saved AS (
        UPDATE rooms SET closed = new.closed, version = new.version, changed_at = new.changed_at, play = new.play
        FROM locked AS new WHERE rooms.ctid = new.place
        RETURNING rooms.code
    )";

// Here and below, `IS TRUE` has Postgres hash the saved codes once, instead of joining to them.
const SET_SEATS: &str = ",
    seated AS (
        UPDATE seats SET host_id = new.host_id, guest_id = new.guest_id, guest_cookie = new.guest_cookie,
            seating = new.seating
        FROM unnest($6, $7, $8, $9, $10) AS new (code, host_id, guest_id, guest_cookie, seating)
        WHERE seats.code = new.code AND (new.code IN (SELECT code FROM saved)) IS TRUE
    )";

const RECORD_GAMES: &str = ",
    recorded AS (
        INSERT INTO games (id, host_id, host_name, guest_id, guest_name, starter, notation, resigned, finished_at)
        SELECT id, host_id, host_name, guest_id, guest_name, starter, notation, resigned, finished_at
        FROM unnest($11, $12, $13, $14, $15, $16, $17, $18, $19, $20)
            AS new (code, id, host_id, host_name, guest_id, guest_name, starter, notation, resigned, finished_at)
        WHERE (code IN (SELECT code FROM saved)) IS TRUE
    )";

const ANNOUNCE: &str = "
    SELECT codes, pg_notify($21, $22 || ' ' || codes)::text
    FROM (SELECT string_agg(code, ' ') AS codes FROM saved) AS batch WHERE codes IS NOT NULL";

pub async fn write(connection: &mut PgConnection, saves: &[Save], mark: &str) -> sqlx::Result<HashSet<Code>> {
    let (codes, rooms) = rows(saves, |save| Some(&save.room));
    let (reseated, seats) = rows(saves, |save| save.seats.as_deref());
    let (finished, games) = rows(saves, |save| save.game.as_deref());

    // Postgres pays to start each part, even one that has no rows. It accepts the values that a missing
    // part leaves unused, because sqlx declares their types.
    // An empty batch is a readiness check, and has them all.
    let is_check = saves.is_empty();
    let (lock_seats, set_seats) =
        if is_check || !seats.is_empty() { (LOCK_SEATS, SET_SEATS) } else { ("", "") };
    let record_games = if is_check || !games.is_empty() { RECORD_GAMES } else { "" };
    let statement = [LOCK_ROOMS, lock_seats, SWAP_ROOMS, set_seats, record_games, ANNOUNCE].concat();

    let written: Vec<String> = sqlx::query_scalar(AssertSqlSafe(statement))
        .bind(codes)
        .bind(column(&rooms, |room| room.closed))
        .bind(column(&rooms, |room| room.version))
        .bind(column(&rooms, |room| room.changed_at.0))
        .bind(column(&rooms, |room| room.play.as_str()))
        .bind(reseated)
        .bind(column(&seats, |seats| seats.host_id.as_deref()))
        .bind(column(&seats, |seats| seats.guest_id.as_deref()))
        .bind(column(&seats, |seats| seats.guest_cookie.as_deref()))
        .bind(column(&seats, |seats| seats.seating.as_str()))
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

/// The codes of the saves that have this part, and the parts.
fn rows<R>(saves: &[Save], part: impl Fn(&Save) -> Option<&R>) -> (Vec<&str>, Vec<&R>) {
    saves.iter().filter_map(|save| part(save).map(|row| (save.room.code.as_str(), row))).unzip()
}

fn column<'a, R, T>(rows: &[&'a R], field: impl Fn(&'a R) -> T) -> Vec<T> {
    rows.iter().map(|&row| field(row)).collect()
}
