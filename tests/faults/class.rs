//! A whole class loses its network in mid-tournament. `OUTAGE_SECONDS` says for how long.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::future::join_all;

use crate::cluster::{Cluster, Outage};
use crate::player::Arena;
use crate::setting;
use crate::support::*;
use crate::tournament::{self, Crowd};

const CLASS: Crowd = Crowd { players: 30, size: 3, move_seconds: 15, max_thought: 3_000, idlers: &[] };

async fn lose_network(outage: Outage) {
    let length = setting("OUTAGE_SECONDS", 20) as u32 * SECOND;
    let arena = Arc::new(Arena::default());
    let mut cluster = Cluster::start(Database::new().await, arena.clone()).await;
    let (cup, players) = tournament::start(&cluster.host().await, &arena, CLASS).await;
    // Some are then in mid-game, and some between games.
    arena.wait_for_results(4).await;

    cluster.cut_off_players(outage, length).await;

    arena.wait_for_results(CLASS.players / 2).await;
    tournament::finish(&cup).await;
    arena.is_over.store(true, Relaxed);
    let seen: Vec<_> = join_all(players).await.into_iter().map(Result::unwrap).collect();
    let stored = tournament::stored(&cluster, &cup).await;
    let (games, forfeits) = (stored.games.len(), stored.rooms.timeouts.len());
    println!("{outage:?} for {length:?}: {forfeits} of {games} games forfeited");
    assert!(forfeits <= 1, "{forfeits} of {games} games were forfeited");
    assert_eq!(tournament::check(&seen, &stored), Vec::<String>::new());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_class_whose_network_goes_silent_forfeits_at_most_one_game() {
    lose_network(Outage::Silent).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_class_whose_connections_are_reset_forfeits_at_most_one_game() {
    lose_network(Outage::Reset).await;
}
