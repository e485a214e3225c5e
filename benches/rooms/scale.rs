//! Nine thousand rooms on Postgres: memory, and a minute of play.

use futures_util::stream::{self, StreamExt};

use crate::contestant::Noughts;
use crate::load::{pace, percentile};
use crate::meter;
use crate::support::Database;

pub const ROOMS: usize = 9_000;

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
}
