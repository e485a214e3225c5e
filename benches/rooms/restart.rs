//! Nine thousand rooms on Postgres come back from `kill -9`.

use std::time::Instant;

use futures_util::stream::{self, StreamExt};

use crate::compare::run_count;
use crate::contestant::{Noughts, released_binary};
use crate::load::Game;
use crate::meter;
use crate::scale::ROOMS;
use crate::summary::Summary;
use crate::support::Database;

const ROOMS_AT_ONCE: usize = 256;

pub async fn run() {
    measure("Noughts", Noughts::start(&Database::postgres().await, 1).await).await;
    if released_binary().is_some() {
        measure("The last release", Noughts::released(&Database::postgres().await).await).await;
    }
}

async fn measure(name: &str, mut noughts: Noughts<'_>) {
    let mut games = noughts.open(ROOMS).await;
    let mut runs = Vec::new();
    for _ in 0..run_count() {
        let (postgres_before, killed) = (meter::cpu(&meter::postgres()), Instant::now());
        noughts.restart().await;
        let resume = |game| resume(&noughts, game);
        games = stream::iter(games).map(resume).buffer_unordered(ROOMS_AT_ONCE).collect().await;
        let postgres = meter::cpu(&meter::postgres()) - postgres_before;
        runs.push([killed.elapsed().as_secs_f64(), meter::cpu(&noughts.ids()) / 1e6, postgres / 1e6]);
    }
    noughts.check_totals(&games).await;
    let [seconds, server, postgres] =
        std::array::from_fn(|column| Summary::of(runs.iter().map(|run| run[column])));
    println!("{name}: {seconds} s until every room has moved again");
    println!("  CPU seconds: server {server}, Postgres {postgres}");
}

async fn resume(noughts: &Noughts<'_>, Game { table, players }: Game) -> Game {
    let seen = players[0].seen.clone();
    drop(players);
    let mut game = noughts.connect(table.unwrap()).await;
    assert_eq!(game.players[0].seen, seen);
    game.step().await;
    game
}
