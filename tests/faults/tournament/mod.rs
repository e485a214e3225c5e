//! A tournament that is played among the rooms: starting it, and reading what it has left.

mod checker;
mod entrant;

use std::sync::Arc;

use checker::{Game, Standings};
pub use checker::{Seen, Stored, check};
use entrant::Entrant;
use tokio::task::JoinHandle;

use crate::checker::ALLOWANCE;
use crate::cluster::Cluster;
use crate::player::Arena;
use crate::random;
use crate::support::*;

/// Who plays, and how.
pub struct Crowd {
    pub players: usize,
    pub size: u8,
    pub move_seconds: i64,
    /// In milliseconds, for each move.
    pub max_thought: u64,
    /// For each of the first players, after how many moves of their own they let the clock run out.
    pub idlers: &'static [usize],
}

/// Someone is always left over. One is an empty chair, and three lose on time in mid-game. Moving at once, players
/// would spend nearly all their time between games.
pub const HURRIED: Crowd =
    Crowd { players: 25, size: 3, move_seconds: ALLOWANCE / 1_000, max_thought: 600, idlers: &[0, 1, 1, 2] };
/// Above those of the rooms' players.
const FIRST_RANDOM_STREAM: usize = 1_000;

/// Its players play until the arena is over.
pub async fn start(
    organiser: &Visitor,
    arena: &Arc<Arena>,
    crowd: Crowd,
) -> (Tournament, Vec<JoinHandle<Seen>>) {
    let rule =
        json!({"size": crowd.size, "minutes": 120, "move_seconds": crowd.move_seconds, "names": "generated"});
    let tournament = Tournament::create(organiser, rule).await;
    let mut players = Vec::new();
    for number in 0..crowd.players {
        let visitor = tournament.stranger();
        tournament.join(&visitor, "").await.unwrap();
        let entrant = Entrant {
            visitor,
            tournament: tournament.clone(),
            stops_after: crowd.idlers.get(number).copied(),
            max_thought: crowd.max_thought,
            arena: arena.clone(),
        };
        let randoms = [0, crowd.players].map(|offset| random(FIRST_RANDOM_STREAM + offset + number));
        players.push(tokio::spawn(entrant.play(randoms)));
    }
    tournament.order("start").await;
    (tournament, players)
}

pub async fn finish(tournament: &Tournament) {
    tournament.order("end").await;
    tournament.until("the tournament to finish", |state| state["status"] == "finished").await;
}

pub async fn stored(cluster: &Cluster, tournament: &Tournament) -> Stored {
    let mut rooms = Vec::new();
    for code in cluster.database.texts("SELECT code FROM seats WHERE tournament IS NOT NULL").await {
        rooms.push(tournament.organiser.look(&Room(code)).await.unwrap());
    }
    let games = tournament.all_games().await;
    let state = tournament.look(&tournament.organiser).await.unwrap();
    Stored {
        first_allowance: 1_000 * (state["tournament"]["rule"]["move_seconds"].as_i64().unwrap() + 10),
        standings: Standings::of(&state["you"], &state["tournament"]),
        games: games.iter().map(Game::of).collect(),
        rooms: crate::checker::Stored::new(&rooms, &games, &cluster.outages),
    }
}
