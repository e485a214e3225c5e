//! Nine thousand rooms on Postgres: memory, a minute of play, and coming back from a kill.

use std::time::Instant;

use futures_util::stream::{self, StreamExt};

use crate::contestant::Noughts;
use crate::load::{Game, pace, percentile};
use crate::meter;
use crate::support::Database;

const ROOMS: usize = 9_000;

pub async fn run() {
    let database = Database::postgres().await;
    let mut noughts = Noughts::start(&database, 1).await;
    // Otherwise the first rooms would fit into the memory that hashed the host's password.
    noughts.restart().await;
    let (ids, mut games) = (noughts.ids(), Vec::new());
    let at_rest = meter::resident_kib(&ids);
    // All are made first, because nothing answers a socket's pings until it plays.
    let mut tables = noughts.tables(ROOMS).await.into_iter();
    for rooms in [ROOMS / 10, ROOMS] {
        games.extend(noughts.connect_all(tables.by_ref().take(rooms - games.len())).await);
        println!("{rooms} rooms: {:.1} KiB each", (meter::resident_kib(&ids) - at_rest) / rooms as f64);
    }

    // Real rooms are at different points of a round. In step, all would ask for a rematch in one second.
    for ply in 1..9 {
        stream::iter(games.iter_mut().enumerate().filter(|(number, _)| number % 9 >= ply))
            .for_each_concurrent(256, async |(_, game)| _ = game.step().await)
            .await;
    }
    let delays = pace(&mut games, 60).await;
    noughts.check_totals(&games).await;
    let [p50, p99, most] = [50, 99, 100].map(|percent| percentile(&delays, percent));
    println!(
        "{} paced moves, all checked: p50 {p50:.1} ms, p99 {p99:.1} ms, slowest {most:.1} ms",
        delays.len()
    );

    let killed = Instant::now();
    noughts.restart().await;
    let resume = async |Game { table, players }| {
        let seen = players[0].seen.clone();
        drop(players);
        let mut game = noughts.connect(table.unwrap()).await;
        assert_eq!(game.players[0].seen, seen);
        game.step().await;
        game
    };
    let games: Vec<_> = stream::iter(games).map(resume).buffer_unordered(256).collect().await;
    println!("from a kill until every room has moved again: {:.1?}", killed.elapsed());
    noughts.check_totals(&games).await;
}
