//! Who has a socket open to a tournament.

use std::collections::BTreeMap;
use std::ops::Add;

use super::player::Number;
use crate::server::store::{PresenceRow, TournamentPresenceRow};

/// `None` for someone who does not play, such as the organiser or a projector.
pub type Seat = Option<Number>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attendance {
    /// The sockets of each player who has any.
    players: BTreeMap<Number, i64>,
    pub spectators: i64,
}

impl Attendance {
    pub fn has(&self, player: Number) -> bool {
        self.players.contains_key(&player)
    }

    pub fn count(&mut self, seat: Seat, change: i64) {
        let Some(player) = seat else { return self.spectators += change };
        let sockets = self.players.remove(&player).unwrap_or(0) + change;
        if sockets > 0 {
            self.players.insert(player, sockets);
        }
    }
}

impl Add for Attendance {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.spectators += other.spectators;
        for (player, sockets) in other.players {
            self.count(Some(player), sockets);
        }
        self
    }
}

impl From<&TournamentPresenceRow> for Attendance {
    fn from(row: &TournamentPresenceRow) -> Self {
        let players = row.players.split(' ').filter_map(|number| Some((number.parse().ok()?, 1)));
        Self { players: players.collect(), spectators: row.spectators }
    }
}

impl From<Attendance> for PresenceRow {
    fn from(Attendance { players, spectators }: Attendance) -> Self {
        let players: Vec<_> = players.keys().map(Number::to_string).collect();
        Self::Tournament(TournamentPresenceRow { players: players.join(" "), spectators })
    }
}
