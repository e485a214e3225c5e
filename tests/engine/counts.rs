//! Counting the game tree catches a wrong rule anywhere in it.

use std::hint::black_box;

use noughts::{Mark, Outcome, Position, Size};

use crate::each_reachable;

/// Adds the games from `at` to `tally`: X's wins, O's wins, draws.
fn count_games(at: Position, tally: &mut [u32; 3]) {
    match at.outcome() {
        Some(Outcome::Won(Mark::X)) => tally[0] += 1,
        Some(Outcome::Won(Mark::O)) => tally[1] += 1,
        Some(Outcome::Draw) => tally[2] += 1,
        None => at.legal_moves().for_each(|square| count_games(at.play(square).unwrap(), tally)),
    }
}

fn count_positions(size: Size) -> u32 {
    let mut count = 0;
    each_reachable(Position::new(size, Mark::X), |_| count += 1);
    count
}

#[test]
fn three_by_three_has_255_168_games_whoever_opens() {
    for (first, expected) in [(Mark::X, [131_184, 77_904, 46_080]), (Mark::O, [77_904, 131_184, 46_080])] {
        let mut tally = [0; 3];
        // Rust 1.95 and 1.96 miscompile such a recursion when it starts from a constant.
        count_games(black_box(Position::new(Size::Three, first)), &mut tally);
        assert_eq!(tally, expected);
    }
}

#[test]
fn three_by_three_has_5_478_positions() {
    assert_eq!(count_positions(Size::Three), 5_478);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes minutes without --release")]
fn four_by_four_has_9_722_011_positions() {
    assert_eq!(count_positions(Size::Four), 9_722_011);
}
