//! Who is connected to a tournament.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::ops::Add;
use std::str::FromStr;

use super::player::Number;
use crate::server::store::{PresenceRow, TournamentPresenceRow};

/// `None` for someone who does not play, such as the organiser or a projector.
pub type Seat = Option<Number>;

/// One connection.
#[derive(Clone, Copy)]
pub struct Attendee {
    pub seat: Seat,
    /// Given for the organiser and the players, whose network is then trusted to know the code.
    pub address: Option<IpAddr>,
    pub is_watching: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attendance {
    players: Counts<Number>,
    addresses: Counts<IpAddr>,
    pub spectators: i64,
}

impl Attendance {
    pub fn has(&self, player: Number) -> bool {
        self.players.0.contains_key(&player)
    }

    /// Whether the organiser or a player is connected from there.
    pub fn has_address(&self, address: IpAddr) -> bool {
        self.addresses.0.contains_key(&address)
    }

    pub fn count(&mut self, Attendee { seat, address, .. }: Attendee, change: i64) {
        match seat {
            Some(player) => self.players.add(player, change),
            None => self.spectators += change,
        }
        if let Some(address) = address {
            self.addresses.add(address, change);
        }
    }
}

impl Add for Attendance {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.spectators += other.spectators;
        other.players.0.into_iter().for_each(|(player, count)| self.players.add(player, count));
        other.addresses.0.into_iter().for_each(|(address, count)| self.addresses.add(address, count));
        self
    }
}

impl From<&TournamentPresenceRow> for Attendance {
    fn from(row: &TournamentPresenceRow) -> Self {
        Self {
            players: Counts::from_column(&row.players),
            addresses: Counts::from_column(&row.addresses),
            spectators: row.spectators,
        }
    }
}

impl From<Attendance> for PresenceRow {
    fn from(Attendance { players, addresses, spectators }: Attendance) -> Self {
        Self::Tournament(TournamentPresenceRow {
            players: players.column(),
            addresses: addresses.column(),
            spectators,
        })
    }
}

/// The connections of each key that has any.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Counts<K>(BTreeMap<K, i64>);

impl<K> Default for Counts<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + FromStr + ToString> Counts<K> {
    fn add(&mut self, key: K, change: i64) {
        let count = self.0.remove(&key).unwrap_or(0) + change;
        if count > 0 {
            self.0.insert(key, count);
        }
    }

    fn from_column(keys: &str) -> Self {
        Self(keys.split(' ').filter_map(|key| Some((key.parse().ok()?, 1))).collect())
    }

    fn column(&self) -> String {
        self.0.keys().map(K::to_string).collect::<Vec<_>>().join(" ")
    }
}
