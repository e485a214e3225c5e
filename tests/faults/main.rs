//! Many rooms and a tournament play while servers are killed, Postgres crashes, its connections are cut
//! and stalled, and the players lose their network. Everything that each client saw is then checked against the database.
//!
//! It runs one server on SQLite, or two on the Postgres of `.ci/postgres` when `TEST_DATABASE_URL` is
//! set. `FAULTS` and `MOVES` say how many there must be at least, and `SEED` picks them.

#[path = "../support/mod.rs"]
mod support;

mod checker;
mod class;
mod cluster;
mod player;
mod tournament;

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

/// What each client saw, and what the database holds afterwards.
struct Outcome {
    rooms: (Vec<Vec<Sighting>>, Stored),
    tournament: (Vec<tournament::Seen>, tournament::Stored),
}

/// Plays until `disturb` is done and the tournament has finished. A new server then reads what is stored.
async fn run(database: Database, disturb: impl AsyncFnOnce(&mut Cluster, &Arena)) -> Outcome {
    let arena = Arc::new(Arena::default());
    let mut cluster = Cluster::start(database, arena.clone()).await;
    let host = cluster.host().await;
    let open = async |room: usize| match room % 4 {
        3 => Table::clocked(&host, ALLOWANCE as u64 / 1_000).await,
        size => Table::new(&host, 3 + size as u8).await,
    };
    let tables = join_all((0..ROOMS).map(open)).await;
    let (cup, entrants) = tournament::start(&host, &arena, tournament::HURRIED).await;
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

    tournament::finish(&cup.at(cluster.url())).await;
    arena.is_over.store(true, Relaxed);
    let seen = join_all(players).await.into_iter().map(Result::unwrap).collect();
    let seen_in_cup = join_all(entrants).await.into_iter().map(Result::unwrap).collect();
    cluster.start_afresh().await;
    Outcome {
        rooms: (seen, cluster.stored(&host.at(cluster.url())).await),
        tournament: (seen_in_cup, tournament::stored(&cluster, &cup.at(cluster.url())).await),
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_that_a_player_has_seen_is_lost() {
    let (faults, moves) = (setting("FAULTS", 12), setting("MOVES", 2_000));
    let outcome = run(Database::new().await, async |cluster, arena| {
        let (mut random, mut caused) = (random(0), std::collections::BTreeMap::new());
        for _ in 0..faults {
            arena.wait_for_moves(moves.div_ceil(faults)).await;
            tokio::time::sleep(Duration::from_micros(random.next_u64() % 20_000)).await;
            *caused.entry(cluster.fail(&mut random).await).or_insert(0) += 1;
        }
        arena.wait_for_moves(ROOMS * 10).await;
        // Long enough for the clocks that the last fault put off to run out.
        let quiet = tokio::time::sleep(Duration::from_millis(3 * ALLOWANCE as u64));
        tokio::join!(quiet, arena.wait_for_results(tournament::HURRIED.players / 2));
        println!("faults: {caused:?}");
    })
    .await;

    let (seen, stored) = outcome.rooms;
    let states: usize = seen.iter().map(Vec::len).sum();
    println!("{} moves and {} games stored; {states} states seen", stored.moves(), stored.games.len());
    assert_eq!(check(&seen, &stored), Vec::<String>::new());
    println!("{} timeouts, and {} outages of the whole site", stored.timeouts.len(), stored.outages.len());
    assert!(stored.moves() >= moves && !stored.timeouts.is_empty());
    assert_bad_timeouts_would_show(stored, |spoilt| check(&seen, &spoilt));

    let (seen, stored) = outcome.tournament;
    let states: usize = seen.iter().map(|seen| seen.standings.len() + seen.rooms.len()).sum();
    let (games, timeouts) = (stored.games.len(), stored.rooms.timeouts.len());
    println!("the tournament: {games} games stored, {timeouts} of them timeouts; {states} states seen");
    assert_eq!(tournament::check(&seen, &stored), Vec::<String>::new());
    assert_bad_timeouts_would_show(stored.rooms.clone(), |rooms| {
        tournament::check(&seen, &tournament::Stored { rooms, ..stored.clone() })
    });
    assert_bad_games_would_show(&seen, &stored);
}

/// Had each of them come a second sooner, or in an outage.
fn assert_bad_timeouts_would_show(mut spoilt: Stored, check: impl FnOnce(Stored) -> Vec<String>) {
    spoilt.timeouts.values_mut().for_each(|called_at| *called_at -= 1_000);
    spoilt.outages = spoilt.timeouts.values().map(|called_at| called_at - 1_000..called_at + 1_000).collect();
    let findings = check(spoilt).join("\n");
    for kind in ["was called early", "by the outage"] {
        assert_says(&findings, kind);
    }
}

fn assert_bad_games_would_show(seen: &[tournament::Seen], stored: &tournament::Stored) {
    let findings = |spoil: fn(&mut tournament::Stored)| {
        let mut spoilt = stored.clone();
        spoil(&mut spoilt);
        tournament::check(seen, &spoilt).join("\n")
    };
    assert_says(&findings(|stored| _ = stored.games.remove(0)), "is not their recorded games");
    assert_says(
        &findings(|stored| stored.games.push(stored.games[0].clone())),
        "is not their recorded games",
    );
    assert_says(&findings(|stored| stored.games.reverse()), "is not their next game");
    let overlap = findings(|stored| stored.games.iter_mut().for_each(|game| game.finished_at += 5_000));
    assert_says(&overlap, "before they were free");
    let unfinished = findings(|stored| stored.rooms.rooms.values_mut().for_each(|room| room.game = None));
    assert_says(&unfinished, "outlasted the tournament");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_checker_catches_a_server_that_told_what_it_had_not_saved() {
    let outcome = run(Database::sqlite(), async |cluster, arena| {
        arena.wait_for_moves(100).await;
        let meanwhile = async {
            arena.wait_for_moves(200).await;
            arena.wait_for_results(tournament::HURRIED.players).await;
        };
        cluster.forget(meanwhile).await;
        arena.wait_for_moves(400).await;
        arena.wait_for_results(2).await;
    })
    .await;

    let findings = check(&outcome.rooms.0, &outcome.rooms.1).join("\n");
    for kind in ["went back", "is missing", "differs"] {
        assert_says(&findings, kind);
    }
    let findings = tournament::check(&outcome.tournament.0, &outcome.tournament.1).join("\n");
    for kind in ["the tournament went back", "a result is missing", "is not in their games"] {
        assert_says(&findings, kind);
    }
}
