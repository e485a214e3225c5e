//! The values of the 5×5 positions that take longest to search. `tests.rs` makes the table, and checks it.
//!
//! Each line has a board's squares in reading order, with `x` to move, and then the value of each empty one.
//! A board stands for all its turns and reflections.

#[cfg(test)]
mod tests;

use super::Values;
use super::symmetry::Symmetry;
use crate::engine::{Position, Size, Square, Value};

const TABLE: &str = include_str!("table.txt");
/// No position with more marks is slow.
const MAX_MARKS: usize = 7;

pub fn look_up(position: Position) -> Option<Values> {
    if position.size() != Size::Five || position.empty_squares().len() < 25 - MAX_MARKS {
        return None;
    }
    let (board, squares) = listed_form(position);
    let listed = TABLE.lines().find_map(|line| line.strip_prefix(&board))?;
    let mut values = Values([None; 25]);
    for (square, value) in squares.into_iter().zip(listed.split_whitespace()) {
        values.0[square.index()] = Some(match value.split_at(1) {
            ("W", plies) => Value::Win(plies.parse().ok()?),
            ("L", plies) => Value::Loss(plies.parse().ok()?),
            _ => Value::Draw,
        });
    }
    Some(values)
}

/// The board as the table would have it, and the position's empty squares in the order of that line's values.
fn listed_form(position: Position) -> (String, Vec<Square>) {
    let letter = |square| match position.mark_at(square) {
        Some(mark) if mark == position.turn() => 'x',
        Some(_) => 'o',
        None => '.',
    };
    let forms = Symmetry::all().map(|symmetry| {
        let squares = Size::Five.squares().map(|square| symmetry.image(square, Size::Five));
        (squares.clone().map(letter).collect(), squares.filter(|&square| letter(square) == '.').collect())
    });
    forms.min_by(|(one, _): &(String, _), (other, _)| one.cmp(other)).expect("there are eight")
}
