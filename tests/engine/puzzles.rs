use std::collections::HashSet;

use noughts::{Goal, Puzzle, Size, Solver, Value};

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
fn each_day_has_its_own_puzzle_whatever_the_solver_has_seen() {
    let mut solver = Solver::new();
    let month: Vec<_> = (20_800..20_830).map(|day| Puzzle::of_the_day(day, &mut solver).unwrap()).collect();
    assert_eq!(Puzzle::of_the_day(20_829, &mut Solver::new()).as_ref(), month.last());
    assert_eq!(month.iter().map(|puzzle| puzzle.game).collect::<HashSet<_>>().len(), 30);
}
