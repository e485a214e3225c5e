use std::hint::black_box;

use noughts::Opponent::{Alden, Easy, Hard, Medium, Perfect};
use noughts::{Mark, Opponent, Outcome, Position, Size, Solver, Squares};

use crate::{game, position, sample, square, squares};

/// Games that X won, O won, and were drawn, when X tries every move and O each of `replies`.
fn every_game(at: Position, replies: &mut impl FnMut(Position) -> Squares) -> [u32; 3] {
    let moves = match at.outcome() {
        Some(Outcome::Won(Mark::X)) => return [1, 0, 0],
        Some(Outcome::Won(Mark::O)) => return [0, 1, 0],
        Some(Outcome::Draw) => return [0, 0, 1],
        None if at.turn() == Mark::X => at.legal_moves(),
        None => replies(at),
    };
    moves.fold([0; 3], |sum, square| {
        let games = every_game(at.play(square).unwrap(), replies);
        std::array::from_fn(|result| sum[result] + games[result])
    })
}

fn against_every_line(opponent: Opponent, first: Mark, seeds: u64) -> [u32; 3] {
    let (mut solver, mut known) = (Solver::new(), std::collections::HashMap::new());
    every_game(black_box(Position::new(Size::Three, first)), &mut |at| {
        *known
            .entry(at)
            .or_insert_with(|| (0..seeds).filter_map(|seed| opponent.choose(at, seed, &mut solver)).collect())
    })
}

/// The wins, losses and draws of `x` against `o`, with starts alternating. Perfect must keep every value.
fn series(size: Size, x: Opponent, o: Opponent, solver: &mut Solver) -> [usize; 3] {
    let mut score = [0; 3];
    for round in 0..sample(1_000) as u64 {
        let mut at = Position::new(size, if round % 2 == 0 { Mark::X } else { Mark::O });
        while at.outcome().is_none() {
            let mover = if at.turn() == Mark::X { x } else { o };
            let square = mover.choose(at, round << 8 | at.empty_squares().len() as u64, solver).unwrap();
            if mover == Perfect {
                let values = solver.solve(at);
                assert_eq!(values.get(square), values.best(), "{square} in {at}");
            }
            at = at.play(square).unwrap();
        }
        score[[Outcome::Won(Mark::X), Outcome::Won(Mark::O), Outcome::Draw]
            .map(Some)
            .iter()
            .position(|&end| end == at.outcome())
            .unwrap()] += 1;
    }
    println!("{size} {x:?} against {o:?}: won {}, lost {}, drew {}", score[0], score[1], score[2]);
    score
}

#[test]
fn alden_plays_his_known_games() {
    assert_eq!(against_every_line(Alden, Mark::X, 3), [12, 350, 127]);
    assert_eq!(against_every_line(Alden, Mark::O, 3), [0, 80, 14]);
}

#[test]
fn the_corner_trap_beats_alden() {
    let mut played = game("3x");
    for own in ["a1", "c3", "a3", "b3"] {
        played = played.play(square(own)).unwrap();
        if let Some(reply) = Alden.choose(played.position(), 0, &mut Solver::new()) {
            played = played.play(reply).unwrap();
        }
    }
    assert_eq!(played, game("3x-a1-b2-c3-c1-a3-a2-b3"));
}

#[test]
fn hard_and_perfect_lose_no_3x3_game() {
    for (opponent, first) in [(Hard, Mark::X), (Hard, Mark::O), (Perfect, Mark::X), (Perfect, Mark::O)] {
        let [lost, won, drawn] = against_every_line(opponent, first, 64);
        assert!(lost == 0 && won > 0 && drawn > 0, "{opponent:?} lost {lost}");
    }
}

#[test]
fn medium_always_wins_and_blocks_but_can_be_forked() {
    let mut solver = Solver::new();
    for seed in 0..50 {
        assert_eq!(Medium.choose(position("xx./oo./x.. o"), seed, &mut solver), Some(square("c2")));
        assert_eq!(Medium.choose(position("xx./.o./... o"), seed, &mut solver), Some(square("c1")));
    }
    assert!(against_every_line(Medium, Mark::X, 16)[0] > 0);
}

#[test]
fn perfect_varies_among_equal_traps_and_repeats_with_its_seed() {
    let (mut solver, empty) = (Solver::new(), Position::new(Size::Three, Mark::X));
    let openings: Squares = (0..100).filter_map(|seed| Perfect.choose(empty, seed, &mut solver)).collect();
    // Seven of the eight replies to a corner lose, and only four of those to a side or the centre.
    assert_eq!(openings, squares("a1 c1 a3 c3"));
    assert_eq!(Perfect.choose(empty, 7, &mut solver), Perfect.choose(empty, 7, &mut Solver::new()));
}

fn check_ladder(size: Size) {
    let mut solver = Solver::new();
    let mut play = |upper, lower| {
        let [won, lost, _] = series(size, upper, lower, &mut solver);
        assert!(if size == Size::Five { won > lost } else { won >= lost }, "{size} {upper:?} {lower:?}");
        let most_losses = if upper == Perfect { 0 } else { sample(1_000) * 3 / 100 };
        assert!(upper == Medium || lost <= most_losses, "{size} {upper:?} {lower:?}");
        won
    };
    play(Medium, Easy);
    play(Perfect, Hard);
    for weaker in [Easy, Medium] {
        assert!(play(Perfect, weaker) >= play(Hard, weaker), "{size} {weaker:?}");
    }
}

#[test]
fn the_levels_form_a_ladder_on_3x3() {
    check_ladder(Size::Three);
}

#[test]
fn the_levels_form_a_ladder_on_4x4() {
    check_ladder(Size::Four);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it counts results that come a few times in a hundred games")]
fn the_levels_form_a_ladder_on_5x5() {
    check_ladder(Size::Five);
}
