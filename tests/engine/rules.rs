use std::collections::HashSet;

use noughts::{IllegalMove, Mark, Opponent, Outcome, Position, Size, Solver, Square, Squares};

use crate::{each_reachable, game, position, sample, square, squares};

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

/// Tries every straight run of a winning length, found without the engine's own list of lines.
fn assert_open_lines(at: Position, runs: &[Vec<Square>]) {
    let is_open =
        |mark: Mark| runs.iter().any(|run| run.iter().all(|&square| at.mark_at(square) != Some(!mark)));
    let found = [at.has_open_line(Mark::X), at.has_open_line(Mark::O), at.is_dead()];
    assert_eq!(found, [is_open(Mark::X), is_open(Mark::O), !is_open(Mark::X) && !is_open(Mark::O)], "{at}");
}

#[test]
fn no_line_is_left_exactly_when_every_run_holds_both_marks() {
    let mut solver = Solver::new();
    for size in Size::ALL {
        let mut runs = choose(&size.squares().collect::<Vec<_>>(), size.win_length().into());
        runs.retain(|run| is_straight(run));
        let mut early = 0;
        let mut check = |at: Position| {
            assert_open_lines(at, &runs);
            early += usize::from(at.is_dead() && at.outcome().is_none());
        };
        for first in [Mark::X, Mark::O] {
            let start = Position::new(size, first);
            if size == Size::Three {
                each_reachable(start, &mut check);
                continue;
            }
            for seed in 0..sample(2_000) as u64 {
                let mut at = start;
                let level = [Opponent::Easy, Opponent::Medium][seed as usize % 2];
                while let Some(square) =
                    level.choose(at, seed << 8 | at.legal_moves().len() as u64, &mut solver)
                {
                    at = at.play(square).unwrap();
                    check(at);
                }
            }
        }
        assert!(early > 0, "{size}");
    }
}
