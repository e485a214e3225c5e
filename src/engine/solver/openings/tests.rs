use std::collections::BTreeMap;

use super::{MAX_MARKS, TABLE, board_of};
use crate::engine::solver::symmetry::Symmetry;
use crate::engine::{Mark, Position, Size, Solver, Squares};

/// A position is listed if solving it searches more than this many others.
const SLOW: u32 = 25_000;
/// Past this many marks, only the successors of slow positions are tried.
const EVERY_POSITION_UP_TO: usize = 5;

#[test]
fn every_listed_position_has_the_values_that_the_search_gives_whichever_way_round_it_is() {
    let mut solver = Solver::new();
    let step = if cfg!(debug_assertions) { 40 } else { 1 };
    for (number, line) in TABLE.lines().step_by(step).enumerate() {
        let symmetry = Symmetry::all().nth(number % 8).unwrap();
        let marks = |letter| -> Squares {
            let squares = Size::Five.squares().zip(line.chars()).filter(|&(_, mark)| mark == letter);
            squares.map(|(square, _)| symmetry.image(square, Size::Five)).collect()
        };
        let position = match number % 3 {
            0 => Position::from_marks(Size::Five, marks('o'), marks('x'), Mark::O),
            _ => Position::from_marks(Size::Five, marks('x'), marks('o'), Mark::X),
        };
        let mut from_table = Solver::new();
        assert_eq!(from_table.solve(position.unwrap()), solver.search(position.unwrap()), "{line}");
        assert_eq!(from_table.0.searched, 0, "{line}");
    }
    assert!(solver.0.searched > SLOW, "the table is empty");
}

#[test]
#[ignore = "rewrites the table: cargo test --release --no-default-features --lib write_the_table -- --ignored"]
fn write_the_table() {
    let mut table = String::new();
    let mut layer = BTreeMap::from([by_board(Position::new(Size::Five, Mark::X))]);
    for marks in 0..=MAX_MARKS {
        for (board, position) in std::mem::take(&mut layer) {
            let mut solver = Solver::new();
            let values = solver.search(position);
            if solver.0.searched > SLOW {
                let values: String = values.iter().map(|(_, value)| format!(" {value}")).collect();
                table += &format!("{board}{values}\n");
            }
            if marks < EVERY_POSITION_UP_TO || solver.0.searched > SLOW {
                layer.extend(position.legal_moves().map(|square| by_board(position.after(square))));
            }
        }
    }
    std::fs::write("src/engine/solver/openings/table.txt", table).unwrap();
}

fn by_board(position: Position) -> (String, Position) {
    let canonical = Symmetry::to_canonical(position).apply(position);
    (board_of(canonical), canonical)
}
