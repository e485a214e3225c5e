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

/// An odd number, so that someone is always left over.
pub const PLAYERS: usize = 25;
/// Above those of the rooms' players.
const FIRST_RANDOM_STREAM: usize = 1_000;

/// Its players play until the arena is over.
pub async fn start(organiser: &Visitor, arena: &Arc<Arena>) -> (Tournament, Vec<JoinHandle<Seen>>) {
    let rule = json!({"size": 3, "minutes": 120, "move_seconds": ALLOWANCE / 1_000, "names": "generated"});
    let tournament = Tournament::create(organiser, rule).await;
    let mut players = Vec::new();
    for number in 0..PLAYERS {
        let visitor = tournament.stranger();
        tournament.join(&visitor, "").await.unwrap();
        // One is an empty chair, and three lose on time in mid-game.
        let stops_after = [0, 1, 1, 2].get(number).copied();
        let entrant = Entrant { visitor, tournament: tournament.clone(), stops_after, arena: arena.clone() };
        let randoms = [0, PLAYERS].map(|offset| random(FIRST_RANDOM_STREAM + offset + number));
        players.push(tokio::spawn(entrant.play(randoms)));
    }
    tournament.order("start").await;
    (tournament, players)
}

/// Waits for it to finish, with no request that could remind a server of it, and then reads it.
pub async fn stored(cluster: &Cluster, tournament: &Tournament) -> Stored {
    let finished = async || cluster.database.count("tournaments WHERE status = 'finished'").await == 1;
    eventually("the tournament to finish", finished).await;

    let mut rooms = Vec::new();
    for code in cluster.database.texts("SELECT code FROM seats WHERE tournament IS NOT NULL").await {
        rooms.push(tournament.organiser.look(&Room(code)).await.unwrap());
    }
    let games = tournament.all_games().await;
    let state = tournament.look(&tournament.organiser).await.unwrap();
    Stored {
        standings: Standings::of(&state["you"], &state["tournament"]),
        games: games.iter().map(Game::of).collect(),
        rooms: crate::checker::Stored::new(&rooms, &games, &cluster.outages),
    }
}
