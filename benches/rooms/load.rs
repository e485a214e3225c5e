//! Rooms that play one draw again and again, and check it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use crate::support::{DEADLINE, Table};
use crate::wire::{Player, Seen};

const DRAW: &str = "a1b2c3b1b3a3c1c2a2";

pub struct Game {
    pub players: [Player; 2],
    /// The room's cookies, on Noughts.
    pub table: Option<Table>,
}

impl Game {
    pub fn rounds_finished(&self) -> usize {
        self.players[0].seen.round as usize - 1
    }

    pub fn moves_made(&self) -> usize {
        9 * self.rounds_finished() + self.players[0].seen.moves.len() / 2
    }

    /// Plays one move, and a rematch if it was the last. Gives the time when the opponent saw the move.
    pub async fn step(&mut self) -> Instant {
        let Seen { round, ref moves, .. } = self.players[0].seen;
        let (mover, played) = (moves.len() / 2 % 2, &DRAW[..moves.len() + 2]);
        let is_last = played == DRAW;
        self.players[mover].send(Some(&played[played.len() - 2..])).await;
        self.players[1 - mover].until(|seen| seen.round == round && seen.moves == played).await;
        let arrived = Instant::now();
        self.players[mover].until(|seen| seen.round == round && seen.moves == played).await;

        for player in &mut self.players {
            assert_eq!(player.seen.result, if is_last { "draw" } else { "" });
        }
        if is_last {
            self.players[0].send(None).await;
            self.players[1].send(None).await;
            self.players[0].until(|seen| seen.round > round).await;
            self.players[1].until(|seen| seen.round > round).await;
        }
        arrived
    }
}

/// Each room moves as soon as it has seen the last move. Gives the number of moves.
pub async fn saturate(games: &mut Vec<Game>, rooms: usize, span: Duration) -> usize {
    let end = Instant::now() + span;
    let play = |mut game: Game| async move {
        let mut moves = 1;
        while game.step().await < end {
            moves += 1;
        }
        (game, moves)
    };
    let tasks = games.drain(..rooms).map(|game| tokio::spawn(play(game))).collect();
    gather(games, tasks, span).await.into_iter().sum()
}

/// Each room moves once a second, on schedule. Gives each move's delay from its schedule in milliseconds, sorted.
pub async fn pace(games: &mut Vec<Game>, seconds: u32) -> Vec<f64> {
    pace_at(games.len() as u32, games, seconds).await
}

/// As [`pace`], with so many moves a second among all the rooms.
pub async fn pace_at(rate: u32, games: &mut Vec<Game>, seconds: u32) -> Vec<f64> {
    let play = |mut game: Game, mut schedule: mpsc::UnboundedReceiver<Instant>| async move {
        let mut delays = Vec::new();
        while let Some(due) = schedule.recv().await {
            delays.push((game.step().await - due).as_secs_f64() * 1e3);
        }
        (game, delays)
    };
    let (cues, tasks): (Vec<_>, _) = (games.drain(..))
        .map(|game| {
            let (cue, schedule) = mpsc::unbounded_channel();
            (cue, tokio::spawn(play(game, schedule)))
        })
        .unzip();

    // A thread keeps the time, because tokio's timers are rounded to a millisecond.
    std::thread::spawn(move || {
        let start = Instant::now() + Duration::from_millis(100);
        for (number, cue) in (0..seconds * rate).zip(cues.iter().cycle()) {
            let due = start + Duration::from_secs(number.into()) / rate;
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            _ = cue.send(due);
        }
    });
    let mut delays = gather(games, tasks, Duration::from_secs(seconds.into())).await.concat();
    delays.sort_by(f64::total_cmp);
    delays
}

/// As [`pace`], for as long as `work` takes.
pub async fn pace_until<T>(games: &mut Vec<Game>, work: impl Future<Output = T>) -> (T, Vec<f64>) {
    let is_done = Cell::new(false);
    let work = async {
        let outcome = work.await;
        is_done.set(true);
        outcome
    };
    let play = async {
        let mut delays = Vec::new();
        while !is_done.get() {
            delays.extend(pace(games, 3).await);
        }
        delays.sort_by(f64::total_cmp);
        delays
    };
    tokio::join!(work, play)
}

pub fn percentile(sorted: &[f64], percent: usize) -> f64 {
    sorted[(sorted.len() - 1) * percent / 100]
}

async fn gather<T>(
    games: &mut Vec<Game>,
    tasks: Vec<tokio::task::JoinHandle<(Game, T)>>,
    span: Duration,
) -> Vec<T> {
    let (mut results, deadline) = (Vec::new(), tokio::time::Instant::now() + span + DEADLINE);
    for task in tasks {
        let (game, result) =
            tokio::time::timeout_at(deadline, task).await.expect("a room has stalled").unwrap();
        games.push(game);
        results.push(result);
    }
    results
}
