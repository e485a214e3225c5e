use std::collections::HashSet;

use noughts::{Goal, Mark, Position, Puzzle, Size, Solver, Value};

use crate::each_reachable;

#[test]
fn every_puzzle_is_what_it_claims() {
    let kinds: Vec<_> =
        Size::ALL.into_iter().flat_map(|size| Goal::all(size).map(move |goal| (size, goal))).collect();
    let (mut maker, mut judge, mut seen) = (Solver::new(), Solver::new(), HashSet::new());
    for (seed, &(size, goal)) in (0..200).zip(kinds.iter().cycle()) {
        let at = Puzzle::generate(size, goal, seed, &mut maker).unwrap().game.position();
        let values = judge.solve(at);
        match goal {
            Goal::WinIn(moves) => assert_eq!(values.best(), Some(Value::Win(2 * moves - 1)), "{at}"),
            _ => {
                let holds: Vec<_> =
                    values.iter().map(|(_, value)| value).filter(|&value| value >= Value::Draw).collect();
                assert_eq!(holds, [Value::Draw], "{at}");
            }
        }
        assert_eq!(at.size(), size);
        seen.insert(at);
    }
    assert!(seen.len() > 180, "only {} different puzzles", seen.len());
}

#[test]
fn a_goal_that_a_board_lacks_gives_no_puzzle() {
    for moves in [0, 1, 4, 200] {
        assert_eq!(Puzzle::generate(Size::Three, Goal::WinIn(moves), 1, &mut Solver::new()), None);
    }
}

#[test]
fn no_daily_puzzle_comes_twice_within_a_year_and_the_boards_take_turns() {
    let mut solver = Solver::new();
    let position_on = |day| Puzzle::of_the_day(day, &mut solver).unwrap().game.position();
    let days: Vec<_> = (20_800..21_600).map(position_on).collect();

    assert!(days.windows(366).all(|year| year.iter().collect::<HashSet<_>>().len() == 366));
    assert!(days.windows(2).all(|pair| pair[0].size() != pair[1].size()));
}

/// The puzzles page takes a kind for used up after 1,500 seeds in a row that give nothing new.
#[test]
fn the_seeds_give_every_three_by_three_puzzle_with_no_long_run_of_repeats() {
    let mut solver = Solver::new();
    let mut quiet = HashSet::new();
    each_reachable(Position::new(Size::Three, Mark::X), |at| {
        let has_two = |mark: Mark| {
            let mut open = at
                .size()
                .lines()
                .filter(|line| line.into_iter().all(|square| at.mark_at(square) != Some(!mark)));
            open.any(|line| line.filter(|&square| at.mark_at(square).is_some()).count() >= 2)
        };
        if (4..=7).contains(&at.legal_moves().len()) && !has_two(Mark::X) && !has_two(Mark::O) {
            quiet.insert(at);
        }
    });

    let counts = Goal::all(Size::Three).map(|goal| {
        let mut unseen = quiet.clone();
        unseen.retain(|&at| {
            let values = solver.solve(at);
            let answers = values.best_moves().count();
            match goal {
                Goal::WinIn(moves) => {
                    values.best() == Some(Value::Win(2 * moves - 1)) && 2 * answers <= at.legal_moves().len()
                }
                _ => values.best() == Some(Value::Draw) && answers == 1,
            }
        });
        let (count, mut last_new) = (unseen.len(), 0);
        for seed in 1.. {
            assert!(seed - last_new <= 1_500, "{goal:?}: {} are never reached", unseen.len());
            if unseen.remove(&Puzzle::generate(Size::Three, goal, seed, &mut solver).unwrap().game.position())
            {
                last_new = seed;
            }
            if unseen.is_empty() {
                break;
            }
        }
        count
    });
    assert_eq!(counts.collect::<Vec<_>>(), [164, 64, 32]);
}
