//! Seeded tournaments, played out on the pure state machine.

mod crowd;
mod referee;

use std::time::Duration;

use crowd::{Conduct, simulate};
use referee::Referee;

use super::attendance::Attendance;
use super::standings::Standings;

const MINUTES: i64 = 15;

/// Means over several tournaments. The shares are percentages.
#[derive(Debug, Default)]
struct Figures {
    /// Of the players' time, not counting the five seconds after a result.
    waiting: f64,
    longest_wait_seconds: f64,
    games_each: f64,
    repeats: f64,
    first_place_tied: f64,
}

fn measure(players: usize, runs: u64) -> Figures {
    let mut means = Figures::default();
    let add = |mean: &mut f64, value: f64| *mean += value / runs as f64;
    for seed in 0..runs {
        let (tournament, Referee { players: records, .. }) =
            simulate(seed, players, MINUTES, Conduct::Steady);
        let waited: Duration = records.iter().map(|record| record.waited).sum();
        let longest = records.iter().map(|record| record.longest_wait).max().unwrap();
        let games: usize = records.iter().map(|record| record.opponents.len()).sum();
        let successive = records.iter().flat_map(|record| record.opponents.windows(2));
        let repeats = successive.filter(|pair| pair[0] == pair[1]).count();
        let is_tied = Standings::new(&tournament, &Attendance::default()).rows[1].0.rank == 1;

        add(&mut means.waiting, 100.0 * waited.as_secs_f64() / (players as f64 * MINUTES as f64 * 60.0));
        add(&mut means.longest_wait_seconds, longest.as_secs_f64());
        add(&mut means.games_each, games as f64 / players as f64);
        add(&mut means.repeats, 100.0 * repeats as f64 / games as f64);
        add(&mut means.first_place_tied, if is_tied { 100.0 } else { 0.0 });
    }
    means
}

/// The [`Referee`] checks each step. This checks that it had something to see.
#[test]
fn the_rules_hold_among_players_who_join_late_pause_vanish_and_are_removed() {
    let mut records = Vec::new();
    for (players, runs, minutes) in
        [(2, 8, 15), (3, 8, 15), (4, 8, 15), (5, 8, 15), (12, 4, 15), (28, 2, 15), (500, 1, 3)]
    {
        for seed in 0..runs {
            records.extend(simulate(seed, players, minutes, Conduct::Unruly).1.players);
        }
    }

    assert!(records.iter().filter(|record| record.is_removed).count() > 10);
    assert!(records.iter().map(|record| record.forfeits).sum::<u32>() > 10);
    assert!(records.iter().map(|record| record.opponents.len()).sum::<usize>() > 4_000);
}

#[test]
fn the_odd_one_out_changes() {
    for players in [3, 5] {
        for seed in 0..10 {
            let records = simulate(seed, players, MINUTES, Conduct::Steady).1.players;
            let waits: Vec<_> = records.iter().map(|record| record.waited).collect();
            let fair_share = waits.iter().sum::<Duration>() / players as u32;
            assert!(
                waits.iter().all(|&wait| fair_share / 3 < wait && wait < fair_share * 2),
                "seed {seed}: {waits:?}"
            );
        }
    }
}

#[test]
fn openings_stay_balanced() {
    for players in [2, 3, 4, 5, 12, 28] {
        for seed in 0..3 {
            let records = simulate(seed, players, MINUTES, Conduct::Steady).1.players;
            let surpluses: Vec<_> = records.iter().map(|record| record.opening_surplus).collect();
            assert!(surpluses.iter().all(|surplus| surplus.abs() <= 3), "seed {seed}: {surpluses:?}");
        }
    }
}

#[test]
fn a_class_of_28_waits_at_most_six_percent_of_the_time() {
    let figures = measure(28, 5);

    assert!(figures.waiting <= 6.0, "{figures:?}");
}

#[test]
#[ignore = "it prints a table: cargo test --lib print_the_figures -- --ignored --nocapture"]
fn print_the_figures() {
    println!(
        "| Players | Time spent waiting | Longest wait | Games each | Same opponent twice running | First place still tied |"
    );
    println!("|---|---|---|---|---|---|");
    for (players, runs) in [(4, 200), (5, 200), (12, 200), (28, 200), (500, 20)] {
        let Figures { waiting, longest_wait_seconds, games_each, repeats, first_place_tied } =
            measure(players, runs);
        println!(
            "| {players} | {waiting:.1}% | {longest_wait_seconds:.0} s | {games_each:.0} | {repeats:.0}% | {first_place_tied:.0}% |"
        );
    }
}
