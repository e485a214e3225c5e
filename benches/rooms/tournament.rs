//! A minute's tournament on Postgres, with 50 players and with 500: pairing, CPU, memory and traffic.

use std::collections::HashMap;

use futures_util::future::try_join_all;
use futures_util::stream::{self, StreamExt};

use crate::contestant::{AT_ONCE, Noughts};
use crate::entrant::{Record, follow};
use crate::load::percentile;
use crate::meter;
use crate::support::*;

/// In milliseconds, as is the next.
const LENGTH: i64 = 60_000;
/// Before the same two may meet twice running.
const REPEAT_WAIT: i64 = 20_000;

pub async fn run() {
    let [few, many] = [measure(50).await, measure(500).await];
    let [total, server] = [0, 1].map(|part| many[part] / few[part]);
    println!(
        "with 500 players a move takes {total:.2} times the CPU, and {server:.2} times in the server alone"
    );
}

/// Gives the CPU for a move: in all, and in the server.
async fn measure(count: usize) -> [f64; 2] {
    let database = Database::postgres().await;
    let noughts = Noughts::start(&database, 1).await;
    let organiser = &noughts.host;
    let tournament = Tournament::create(organiser, json!({"minutes": LENGTH / 60_000})).await;
    let mut onlookers = Vec::new();
    for visitor in [organiser.clone(), tournament.stranger()] {
        let socket = tournament.connect(&visitor).await.unwrap();
        onlookers.push(tokio::spawn(follow(visitor, socket, 0)));
    }
    let enter =
        async |number| tournament.enter(&tournament.stranger(), &format!("Player number {number}")).await;
    let entered = stream::iter(0..count).map(enter).buffer_unordered(AT_ONCE).enumerate();
    let players: Vec<_> = entered
        .map(|(seed, player)| tokio::spawn(follow(player.visitor, player.socket, seed)))
        .collect()
        .await;

    let cpu = || [meter::cpu(&noughts.ids()), meter::cpu(&meter::postgres())];
    let before = cpu();
    let started_at = millis_of(&tournament.order("start").await["ends_at"]) - LENGTH;
    let records = try_join_all(players).await.unwrap();
    let (after, seconds) = (cpu(), (now() - started_at) as f64 / 1e3);
    let peak = meter::peak_kib(&noughts.ids()) / 1024.0;
    let onlookers = try_join_all(onlookers).await.unwrap();

    let games = tournament.all_games().await;
    let moves = check_totals(&records, &games, &tournament.state().await["players"]);
    let [server, postgres] = [0, 1].map(|part| (after[part] - before[part]) / moves as f64);
    let delays = pairing_delays(&records, &games, started_at);
    let [p50, p99, most] = [50, 99, 100].map(|percent| percentile(&delays, percent));
    // Over the minute alone, since little is sent in the last seconds.
    let rate = |records: &[Record]| {
        records.iter().map(|record| record.bytes).max().unwrap() as f64 / 1024.0 / (LENGTH as f64 / 1e3)
    };

    println!("{count} players: {} games and {moves} moves in {seconds:.1} s, all checked", games.len());
    println!("  from both free to both having the game: p50 {p50} ms, p99 {p99} ms, slowest {most} ms");
    println!("  CPU a move: {:.0} µs, of which the server {server:.0}", server + postgres);
    println!("  the server's peak memory: {peak:.1} MiB");
    println!(
        "  KiB a second: at most {:.2} to a player, and {:.1} to a screen",
        rate(&records),
        rate(&onlookers)
    );
    [server + postgres, server]
}

/// Every move that was sent is stored, and every game was seen by two and scored. Gives the number of moves.
fn check_totals(records: &[Record], games: &[Value], standings: &Value) -> usize {
    let played = || records.iter().flat_map(|record| &record.games);
    let moves = games.iter().map(|game| game["moves"].as_array().unwrap().len()).sum();
    assert_eq!(played().map(|game| game.moves_sent).sum::<usize>(), moves);
    assert_eq!(played().count(), 2 * games.len());
    let points = standings.as_array().unwrap().iter().map(|row| row["points"].as_u64().unwrap());
    let awarded = games.iter().map(|game| if game["result"]["winner"].is_null() { 2 } else { 3 });
    assert_eq!(points.sum::<u64>(), awarded.sum::<u64>());
    moves
}

/// For each game, in milliseconds and sorted. `games` is oldest first.
fn pairing_delays(records: &[Record], games: &[Value], started_at: i64) -> Vec<f64> {
    let mut had_at = HashMap::<_, i64>::new();
    for game in records.iter().flat_map(|record| &record.games) {
        let latest = had_at.entry(game.id.as_str()).or_default();
        *latest = game.had_at.max(*latest);
    }

    // For each player, when they are next free, and whom they met last.
    let mut previous = HashMap::<&str, (i64, &str)>::new();
    let mut delays = Vec::new();
    for game in games {
        let [x, o] = ["host", "guest"].map(|side| game[side]["player"].as_str().unwrap());
        let free_at = millis_of(&game["finished_at"]) + RESULT_TIME.as_millis() as i64;
        let [(x_free, x_met), (o_free, o_met)] = [(x, o), (o, x)]
            .map(|(player, other)| previous.insert(player, (free_at, other)).unwrap_or((started_at, "")));
        let may_meet_at = x_free.max(o_free) + if x_met == o || o_met == x { REPEAT_WAIT } else { 0 };
        let delay = had_at[game["id"].as_str().unwrap()] - may_meet_at;
        assert!(delay >= 0, "paired too soon: {game}");
        delays.push(delay as f64);
    }
    delays.sort_by(f64::total_cmp);
    delays
}
