//! The engine, through its public API.

mod counts;
mod notation;
mod opponents;
mod puzzles;
mod review;
mod rules;
mod solved;
mod solver;
mod studies;
mod wasm;

use noughts::{Game, Position, Square, Squares};

/// A debug build is too slow for a large sample, and takes a twentieth. CI runs both builds.
fn sample(size: usize) -> usize {
    if cfg!(debug_assertions) { size / 20 } else { size }
}

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

fn game(text: &str) -> Game {
    text.parse().unwrap()
}

fn square(text: &str) -> Square {
    text.parse().unwrap()
}

fn squares(text: &str) -> Squares {
    text.split_whitespace().map(square).collect()
}

/// Calls `visit` once with every position that play can reach from `start`.
fn each_reachable(start: Position, mut visit: impl FnMut(Position)) {
    let mut layer = std::collections::HashSet::from([start]);
    while !layer.is_empty() {
        layer.iter().copied().for_each(&mut visit);
        layer = layer.iter().flat_map(|at| at.legal_moves().map(|square| at.play(square).unwrap())).collect();
    }
}
