//! A batch on SQLite. Each statement is a hop to its thread, so each table gets only one.

use std::collections::HashSet;

use serde::Serialize;

use crate::server::input::Code;
use crate::server::store::db::Db;
use crate::server::store::rooms::codes_of;
use crate::server::store::sql::{Param, ToParam};
use crate::server::store::{GameRow, RoomRow, Save, SeatsRow, StoreResult};

pub async fn write(tx: &mut Db, saves: &[Save]) -> StoreResult<HashSet<Code>> {
    let rooms = saves.iter().map(|Save { room, seats, .. }| {
        let RoomRow { code, closed, version, changed_at, play } = room;
        (code.as_str(), closed, version, changed_at, play, seats.as_ref().map(|seats| &seats.guest_id))
    });
    let swap = "UPDATE rooms SET closed = value ->> 1, version = value ->> 2, changed_at = value ->> 3, play = value ->> 4
                FROM json_each($1) WHERE code = value ->> 0 AND version = (value ->> 2) - 1 AND (
                    value ->> 5 IS NULL OR value ->> 5 = (SELECT guest_id FROM seats WHERE code = rooms.code)
                    OR EXISTS (SELECT 1 FROM accounts WHERE id = value ->> 5 AND deleted_at IS NULL))
                RETURNING code";
    let written = HashSet::from_iter(codes_of(tx.texts(sql!(swap, json_of(rooms))).await?));
    let saves = || saves.iter().filter(|save| written.contains(&save.room.code));

    if saves().any(|save| save.seats.is_some()) {
        let seats = json_of(saves().filter_map(|save| {
            let SeatsRow { host_id, guest_id, guest_cookie, seating } = save.seats.as_deref()?;
            Some((save.room.code.as_str(), host_id, guest_id, guest_cookie, seating))
        }));
        let update =
            "UPDATE seats SET host_id = value ->> 1, guest_id = value ->> 2, guest_cookie = value ->> 3,
                      seating = value ->> 4 FROM json_each($1) WHERE code = value ->> 0";
        tx.execute(sql!(update, seats)).await?;
    }
    let values: Vec<_> = saves().filter_map(|save| save.game.as_deref()).flat_map(game_values).collect();
    if !values.is_empty() {
        let insert = sql!(
            "INSERT INTO games (id, host_id, host_name, guest_id, guest_name, starter, notation, resigned, finished_at)
             VALUES {rows}"
        );
        tx.execute(insert.rows(9, values)).await?;
    }
    Ok(written)
}

fn json_of(rows: impl Iterator<Item = impl Serialize>) -> String {
    serde_json::to_string(&rows.collect::<Vec<_>>()).expect("plain values serialise")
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
