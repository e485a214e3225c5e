//! 400 positions a board, valued by a separate program that shares no code with this one.

use noughts::Game;

use crate::{game, sample};

pub struct Solved {
    pub game: Game,
    pub value: &'static str,
    /// Such as `a1:D b1:L6`.
    pub squares: &'static str,
}

pub fn solved_positions() -> impl Iterator<Item = Solved> {
    let rows = include_str!("data/solved-positions.tsv").lines().skip(1);
    assert_eq!(rows.clone().count(), 1_200);
    rows.step_by(1_200 / sample(1_200)).map(|row| {
        let [size, moves, value, squares] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let moves: String = moves.split_whitespace().map(|square| format!("-{square}")).collect();
        Solved { game: game(&format!("{size}x{moves}")), value, squares }
    })
}
