//! Who is who across a series, where a player is a name.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use utoipa::ToSchema;

use super::YourTournament;
use crate::server::input::{Likeness, Name};

/// A name with no exact match is compared with this many of the newest. That bounds the work.
const MAX_COMPARED: usize = 1_000;

#[derive(Serialize, ToSchema)]
pub struct SeriesPlayer {
    /// As it was last spelt.
    #[schema(value_type = String)]
    name: Name,
    /// Their id in each tournament that they joined, oldest first.
    ids: Vec<String>,
}

/// Names that resemble each other are one player's, unless the organiser has allowed both in one tournament.
pub fn players_of(tournaments: &[YourTournament]) -> Vec<SeriesPlayer> {
    let mut players: Vec<(SeriesPlayer, Likeness)> = Vec::new();
    for tournament in tournaments {
        let by_name: HashMap<_, _> =
            players.iter().enumerate().map(|(index, (player, _))| (player.name.clone(), index)).collect();
        let mut taken: HashSet<_> =
            tournament.rows().filter_map(|row| by_name.get(&row.name).copied()).collect();
        // One who has deleted their account has no name to be known by.
        for row in tournament.rows().filter(|row| row.name != Name::default()) {
            let likeness = Likeness::of(&row.name);
            let mut newest = (0..players.len()).rev().take(MAX_COMPARED);
            let similar =
                || newest.find(|index| !taken.contains(index) && players[*index].1.resembles(&likeness));
            let index = by_name.get(&row.name).copied().or_else(similar).unwrap_or(players.len());
            if index == players.len() {
                players.push((SeriesPlayer { name: Name::default(), ids: Vec::new() }, likeness));
            }
            taken.insert(index);
            players[index].0.name = row.name.clone();
            players[index].0.ids.push(row.id.clone());
        }
    }
    players.into_iter().map(|(player, _)| player).collect()
}
