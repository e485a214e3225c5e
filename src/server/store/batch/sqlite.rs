//! A batch on SQLite. Each statement is a hop to its thread, so the rooms go as one, and so do the games.

use std::collections::HashSet;

use crate::server::input::Code;
use crate::server::store::db::{Db, Param, ToParam};
use crate::server::store::rooms::codes_of;
use crate::server::store::{GameRow, RoomRow, Save, StoreResult};

/// Finishes the transaction.
pub async fn write(tx: &mut Db, saves: &[Save]) -> StoreResult<HashSet<Code>> {
    let rooms: Vec<_> = saves
        .iter()
        .map(|Save { room, .. }| {
            let RoomRow { code, closed, version, changed_at, play } = room;
            (code.as_str(), closed, version, changed_at, play)
        })
        .collect();
    let rooms = serde_json::to_string(&rooms).expect("plain values serialise");
    let update = "UPDATE rooms SET closed = value ->> 1, version = value ->> 2, changed_at = value ->> 3, play = value ->> 4
                  FROM json_each($1) WHERE code = value ->> 0 AND version = (value ->> 2) - 1
                  RETURNING code";
    let written = HashSet::from_iter(codes_of(tx.texts(sql!(update, rooms)).await?));

    let mut values = Vec::new();
    for save in saves {
        if written.contains(&save.room.code) {
            values.extend(save.game.as_deref().into_iter().flat_map(game_values));
            if let Some(seats) = &save.seats {
                tx.set_seats(save.room.code, seats).await?;
            }
        }
    }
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
