//! The values of the 5×5 positions that take longest to search. `tests.rs` makes the table, and checks it.
//!
//! Each line has a canonical position's squares in reading order, with `x` to move, and then the value of each empty one.

#[cfg(test)]
mod tests;

use super::Values;
use crate::engine::{Position, Size, Value};

const TABLE: &str = include_str!("table.txt");
/// No position with more marks has been found slow.
const MAX_MARKS: usize = 7;

pub fn is_opening(position: Position) -> bool {
    position.size() == Size::Five && position.empty_squares().len() >= 25 - MAX_MARKS
}

pub fn look_up(canonical: Position) -> Option<Values> {
    let board = board_of(canonical);
    let listed = TABLE.lines().find_map(|line| line.strip_prefix(&board))?;
    let mut values = Values([None; 25]);
    for (square, value) in canonical.legal_moves().zip(listed.split_whitespace()) {
        values.0[square.index()] = Some(match value.split_at(1) {
            ("W", plies) => Value::Win(plies.parse().ok()?),
            ("L", plies) => Value::Loss(plies.parse().ok()?),
            _ => Value::Draw,
        });
    }
    Some(values)
}

fn board_of(position: Position) -> String {
    let letter = |square| match position.mark_at(square) {
        Some(mark) if mark == position.turn() => 'x',
        Some(_) => 'o',
        None => '.',
    };
    position.size().squares().map(letter).collect()
}
