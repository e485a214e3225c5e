//! Who is connected to a room.

use std::ops::Add;

use super::ByMark;
use crate::server::store::{PresenceRow, RoomPresenceRow};

/// How many sockets and polling visitors there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Presence {
    pub players: ByMark<i64>,
    pub spectators: i64,
}

impl Add for Presence {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let players = ByMark { x: self.players.x + other.players.x, o: self.players.o + other.players.o };
        Self { players, spectators: self.spectators + other.spectators }
    }
}

impl From<RoomPresenceRow> for Presence {
    fn from(row: RoomPresenceRow) -> Self {
        Self { players: ByMark { x: row.host, o: row.guest }, spectators: row.spectators }
    }
}

impl From<Presence> for PresenceRow {
    fn from(Presence { players, spectators }: Presence) -> Self {
        Self::Room(RoomPresenceRow { host: players.x, guest: players.o, spectators })
    }
}
