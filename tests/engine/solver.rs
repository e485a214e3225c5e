use std::collections::HashMap;
use std::hint::black_box;

use noughts::{Mark, Opponent, Outcome, Position, Size, Solver, Square, Squares, Value};

use crate::solved::solved_positions;
use crate::{each_reachable, game, position, sample, squares};

/// Plain minimax, which knows nothing but the rules.
#[derive(Default)]
struct Minimax(HashMap<Position, Value>);

impl Minimax {
    fn value(&mut self, from: Position, square: Square) -> Value {
        let next = black_box(from.play(square).unwrap());
        if let Some(&known) = self.0.get(&next) {
            return known;
        }
        let value = match (next.outcome(), next.legal_moves().map(|reply| self.value(next, reply)).max()) {
            (Some(Outcome::Won(_)), _) => Value::Win(1),
            (_, Some(Value::Win(plies))) => Value::Loss(plies + 1),
            (_, Some(Value::Loss(plies))) => Value::Win(plies + 1),
            (_, Some(Value::Draw) | None) => Value::Draw,
        };
        self.0.insert(next, value);
        value
    }

    fn check(&mut self, solver: &mut Solver, at: Position) {
        let expected: Vec<_> = at.legal_moves().map(|square| (square, self.value(at, square))).collect();
        assert_eq!(solver.solve(at).iter().collect::<Vec<_>>(), expected, "{at}");
    }
}

#[test]
fn it_equals_minimax_on_every_3x3_position() {
    let (mut solver, mut minimax) = (Solver::new(), Minimax::default());
    for first in [Mark::X, Mark::O] {
        each_reachable(Position::new(Size::Three, first), |at| minimax.check(&mut solver, at));
    }
}

#[test]
fn it_equals_minimax_on_a_seeded_sample_of_the_larger_boards() {
    let (mut solver, mut minimax) = (Solver::new(), Minimax::default());
    for (size, most_empty, games) in [(Size::Four, 12, 400), (Size::Five, 10, 400)] {
        let mut checked = 0;
        for seed in 0..sample(games) as u64 {
            let mut at = Position::new(size, Mark::X);
            while let Some(square) =
                Opponent::Easy.choose(at, seed << 8 | at.empty_squares().len() as u64, &mut solver)
            {
                at = at.play(square).unwrap();
                if at.empty_squares().len() <= most_empty {
                    minimax.check(&mut solver, at);
                    checked += 1;
                }
            }
        }
        assert!(checked > sample(games), "{size}: only {checked} positions");
    }
}

#[test]
fn it_equals_a_separate_program() {
    let mut solver = Solver::new();
    for solved in solved_positions() {
        let values = solver.solve(solved.game.position());
        let squares: Vec<_> = values.iter().map(|(square, value)| format!("{square}:{value}")).collect();
        assert_eq!(squares.join(" "), solved.squares, "{}", solved.game);
        assert_eq!(values.best().unwrap().to_string(), solved.value);
    }
}

#[test]
fn every_empty_board_is_a_draw() {
    for size in Size::ALL {
        assert_eq!(Solver::new().solve(Position::new(size, Mark::O)).best(), Some(Value::Draw));
    }
}

#[test]
fn few_replies_hold_the_5x5_openings() {
    for (opening, replies) in [("c3", "b2 d2 b4 d4"), ("b2", "c3"), ("c2", "b2 d2 c3 c4")] {
        let values = Solver::new().solve(game(&format!("5x-{opening}")).position());
        assert_eq!((values.best(), values.best_moves()), (Some(Value::Draw), squares(replies)));
    }
}

#[test]
fn a_finished_game_has_no_values() {
    let values = Solver::new().solve(position("xxx/oo./..."));
    assert_eq!((values.best(), values.best_moves()), (None, Squares::default()));
}

#[test]
fn a_sooner_win_and_a_later_loss_are_better() {
    let ascending = [Value::Loss(2), Value::Loss(4), Value::Draw, Value::Win(3), Value::Win(1)];
    assert!(ascending.windows(2).all(|pair| pair[0] < pair[1]));
}
