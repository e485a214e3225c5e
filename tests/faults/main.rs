//! Many rooms play while servers are killed, Postgres crashes, and its connections are cut and stalled.
//! Everything that each client saw is then checked against the database.
//!
//! It runs one server on SQLite, or two on the Postgres of `.ci/postgres` when `TEST_DATABASE_URL` is
//! set. `FAULTS` and `MOVES` say how many there must be at least, and `SEED` picks them.

#[path = "../support/mod.rs"]
mod support;

mod checker;
mod cluster;
mod player;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use checker::{ALLOWANCE, Stored, check};
use cluster::Cluster;
use futures_util::future::join_all;
use player::{Arena, Sighting};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use support::*;

const ROOMS: usize = 24;

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

fn random(stream: usize) -> TestRng {
    let seed = [setting("SEED", 1), stream, 0, 0].map(|word| (word as u64).to_le_bytes());
    TestRng::from_seed(RngAlgorithm::ChaCha, seed.as_flattened())
}

/// Plays until `disturb` is done, and gives what each client saw and what the database then holds.
async fn run(
    database: Database,
    disturb: impl AsyncFnOnce(&mut Cluster, &Arena),
) -> (Vec<Vec<Sighting>>, Stored) {
    let arena = Arc::new(Arena::default());
    let mut cluster = Cluster::start(database, arena.clone()).await;
    let host = cluster.host().await;
    let open = async |room: usize| match room % 4 {
        3 => Table::clocked(&host, ALLOWANCE as u64 / 1_000).await,
        size => Table::new(&host, 3 + size as u8).await,
    };
    let tables = join_all((0..ROOMS).map(open)).await;
    let seats = tables
        .iter()
        .flat_map(|table| [&table.host, &table.guest].map(|player| (player.clone(), table.room.clone())));
    let players: Vec<_> = (1..)
        .zip(seats)
        .map(|(number, (player, room))| {
            tokio::spawn(player::play(player, room, arena.clone(), random(number)))
        })
        .collect();

    disturb(&mut cluster, &arena).await;

    arena.is_over.store(true, Relaxed);
    let seen = join_all(players).await.into_iter().map(Result::unwrap).collect();
    (seen, cluster.stored(&host).await)
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_that_a_player_has_seen_is_lost() {
    let (faults, moves) = (setting("FAULTS", 12), setting("MOVES", 2_000));
    let (seen, stored) = run(Database::new().await, async |cluster, arena| {
        let (mut random, mut caused) = (random(0), std::collections::BTreeMap::new());
        for _ in 0..faults {
            arena.wait_for_moves(moves.div_ceil(faults)).await;
            tokio::time::sleep(Duration::from_micros(random.next_u64() % 20_000)).await;
            *caused.entry(cluster.fail(&mut random).await).or_insert(0) += 1;
        }
        arena.wait_for_moves(ROOMS * 10).await;
        // Long enough for the clocks that the last fault put off to run out.
        tokio::time::sleep(Duration::from_millis(3 * ALLOWANCE as u64)).await;
        println!("faults: {caused:?}");
    })
    .await;

    let states: usize = seen.iter().map(Vec::len).sum();
    println!("{} moves and {} games stored; {states} states seen", stored.moves(), stored.games.len());
    assert_eq!(check(&seen, &stored), Vec::<String>::new());
    println!("{} timeouts, and {} outages of the whole site", stored.timeouts.len(), stored.outages.len());
    assert!(stored.moves() >= moves && !stored.timeouts.is_empty());

    // The checker would have noticed, had each of them come a second sooner, or just after an outage.
    let mut spoilt = stored;
    spoilt.timeouts.values_mut().for_each(|called_at| *called_at -= 1_000);
    spoilt.outages = spoilt.timeouts.values().map(|called_at| called_at - 5_000..called_at - 2_000).collect();
    let findings = check(&seen, &spoilt).join("\n");
    for kind in ["was called early", "by the outage"] {
        assert_says(&findings, kind);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_checker_catches_a_server_that_told_what_it_had_not_saved() {
    let (seen, stored) = run(Database::sqlite(), async |cluster, arena| {
        arena.wait_for_moves(100).await;
        cluster.forget(arena.wait_for_moves(200)).await;
        arena.wait_for_moves(400).await;
    })
    .await;

    let findings = check(&seen, &stored).join("\n");
    for kind in ["went back", "is missing", "differs"] {
        assert_says(&findings, kind);
    }
}
