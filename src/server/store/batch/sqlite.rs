//! A batch on SQLite. Each statement is a hop to its thread, so each table gets only one.

use std::collections::HashSet;

use crate::server::input::Code;
use crate::server::store::db::Db;
use crate::server::store::rooms::codes_of;
use crate::server::store::sql::json_array;
use crate::server::store::{RoomRow, Save, StoreResult};

const SWAP_ROOMS: &str = "
    UPDATE rooms SET closed = value ->> 1, version = value ->> 2, changed_at = value ->> 3, play = value ->> 4,
        clock_runs = value ->> 6
    FROM json_each($1) AS new WHERE code = value ->> 0 AND version = (value ->> 2) - 1 AND (value ->> 5 IS NULL OR NOT EXISTS (
        SELECT 1 FROM json_each(new.value, '$[5]') AS seat, seats
        WHERE seats.code = rooms.code AND seat.value NOT IN (COALESCE(host_id, ''), COALESCE(guest_id, ''))
            AND NOT EXISTS (SELECT 1 FROM accounts WHERE id = seat.value AND deleted_at IS NULL)))
    RETURNING code";

const SET_SEATS: &str = "
    UPDATE seats SET owner_id = value ->> 'owner_id', host_id = value ->> 'host_id', host_cookie = value ->> 'host_cookie',
        guest_id = value ->> 'guest_id', guest_cookie = value ->> 'guest_cookie', seating = value ->> 'seating'
    FROM json_each($1) WHERE code = value ->> 'code'";

const RECORD_GAMES: &str = "
    INSERT INTO games (id, room, host_id, host_cookie, host_name, guest_id, guest_cookie, guest_name,
        starter, notation, winner, cause, finished_at, move_seconds, tournament, host_player, guest_player)
    SELECT value ->> 'id', value ->> 'room', value ->> 'host_id', value ->> 'host_cookie', value ->> 'host_name',
        value ->> 'guest_id', value ->> 'guest_cookie', value ->> 'guest_name',
        value ->> 'starter', value ->> 'notation', value ->> 'winner', value ->> 'cause', value ->> 'finished_at',
        value ->> 'move_seconds', value ->> 'tournament', value ->> 'host_player', value ->> 'guest_player'
    FROM json_each($1)";

pub async fn write(tx: &mut Db, saves: &[Save]) -> StoreResult<HashSet<Code>> {
    let rooms = json_array(saves.iter().map(|Save { room, seats, .. }| {
        let RoomRow { code, closed, version, changed_at, play, clock_runs } = room;
        let accounts = seats.as_ref().map(|seats| [&seats.host_id, &seats.guest_id]);
        (code, closed, version, changed_at, play, accounts, clock_runs)
    }));
    let written = HashSet::from_iter(codes_of(tx.texts(sql!(SWAP_ROOMS, rooms)).await?));
    let saves = || saves.iter().filter(|save| written.contains(&save.room.code));

    if saves().any(|save| save.seats.is_some()) {
        let seats = json_array(saves().flat_map(|save| &save.seats));
        tx.execute(sql!(SET_SEATS, seats)).await?;
    }
    if saves().any(|save| save.game.is_some()) {
        let games = json_array(saves().flat_map(|save| &save.game));
        tx.execute(sql!(RECORD_GAMES, games)).await?;
    }
    Ok(written)
}
