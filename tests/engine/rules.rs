use std::collections::HashSet;

use noughts::{IllegalMove, Mark, Outcome, Position, Size, Square, Squares};

use crate::{game, position, square, squares};

/// Whether the squares, in reading order, are each one same step from the last.
fn is_straight(set: &[Square]) -> bool {
    let step = |pair: &[Square]| {
        (i16::from(pair[1].column()) - i16::from(pair[0].column()), pair[1].row() - pair[0].row())
    };
    let steps: HashSet<_> = set.windows(2).map(step).collect();
    steps.len() == 1 && steps.iter().all(|&(across, down)| across.abs() <= 1 && down <= 1)
}

/// Every way to choose `count` of `from`.
fn choose(from: &[Square], count: usize) -> Vec<Vec<Square>> {
    if count == 0 {
        return vec![vec![]];
    }
    let starting_at = |at: usize| {
        choose(&from[at + 1..], count - 1).into_iter().map(move |rest| [vec![from[at]], rest].concat())
    };
    (0..from.len()).flat_map(starting_at).collect()
}

#[test]
fn every_straight_run_wins_and_nothing_wraps_round_an_edge() {
    for (size, lines) in [(Size::Three, 8), (Size::Four, 10), (Size::Five, 28)] {
        let board: Vec<_> = size.squares().collect();
        let mut wins = 0;
        for set in choose(&board, size.win_length().into()) {
            // O answers elsewhere, and has one mark too few for a line.
            let mut elsewhere = board.iter().filter(|square| !set.contains(square));
            let mut at = Position::new(size, Mark::X).play(set[0]).unwrap();
            for &square in &set[1..] {
                at = at.play(*elsewhere.next().unwrap()).unwrap().play(square).unwrap();
            }

            assert_eq!(at.outcome(), is_straight(&set).then_some(Outcome::Won(Mark::X)), "{at}");
            if at.outcome().is_some() {
                assert_eq!(at.winning_squares(), set.into_iter().collect::<Squares>());
                wins += 1;
            }
        }
        assert_eq!((wins, size.lines().len()), (lines, lines));
    }
}

#[test]
fn a_gap_is_no_line_and_filling_it_wins_with_all_five() {
    let gap = position("xx.xx/oo.oo/...../...../..... x");
    assert_eq!(gap.outcome(), None);
    assert_eq!(gap.play(square("c1")).unwrap().winning_squares(), squares("a1 b1 c1 d1 e1"));
}

#[test]
fn a_line_on_the_last_square_wins() {
    let full = position("xox/oxo/ox. x").play(square("c3")).unwrap();
    assert!(full.empty_squares().is_empty());
    assert_eq!(full.outcome(), Some(Outcome::Won(Mark::X)));
}

#[test]
fn a_full_board_with_no_line_is_drawn() {
    assert_eq!(game("3x-a1-b2-c3-b1-b3-a3-c1-c2-a2").position().outcome(), Some(Outcome::Draw));
}

#[test]
fn illegal_moves_give_their_reason() {
    let opened = game("3o-b2");
    assert_eq!(opened.position().mark_at(square("b2")), Some(Mark::O));
    assert_eq!(opened.play(square("b2")), Err(IllegalMove::Taken));
    assert_eq!(opened.play(square("d1")), Err(IllegalMove::OffBoard));
    assert_eq!(game("3x-a1-a2-b1-b2-c1").play(square("c2")), Err(IllegalMove::GameOver));
}
