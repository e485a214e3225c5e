//! Every explanation is held to plain minimax, which knows only the rules.

use std::collections::{BTreeMap, HashMap};

use noughts::MistakeKind::*;
use noughts::{Mark, Mistake, MistakeKind, Opponent, Outcome, Position, Size, Solver, Square, Squares};

use crate::{each_reachable, game, sample, square, squares};

/// 1 if the side to move wins, -1 if it loses, and 0 for a draw.
#[derive(Default)]
struct Minimax(HashMap<Position, i8>);

impl Minimax {
    fn result(&mut self, at: Position) -> i8 {
        match (at.outcome(), self.0.get(&at)) {
            (Some(outcome), _) => -i8::from(outcome != Outcome::Draw),
            (None, Some(&known)) => known,
            (None, None) => {
                let result = at.legal_moves().map(|square| self.result_of(at, square)).max().unwrap();
                *self.0.entry(at).or_insert(result)
            }
        }
    }

    fn result_of(&mut self, at: Position, square: Square) -> i8 {
        -self.result(after(at, &[square]))
    }

    fn right_moves(&mut self, at: Position) -> Squares {
        at.legal_moves().filter(|&square| self.result_of(at, square) == self.result(at)).collect()
    }

    fn kind(&mut self, at: Position, square: Square) -> MistakeKind {
        let next = after(at, &[square]);
        let tests = [
            (can_complete(at), MissedLine),
            (can_complete(next), MissedBlock),
            (can_fork(at), MissedFork),
            (can_fork(next), AllowedFork),
            (self.result(at) == 1, MissedWin),
        ];
        tests.into_iter().find(|&(applies, _)| applies).map_or(AllowedWin, |(_, kind)| kind)
    }
}

fn after(start: Position, moves: &[Square]) -> Position {
    moves.iter().fold(start, |at, &square| at.play(square).unwrap())
}

fn completes(at: Position, square: Square) -> bool {
    after(at, &[square]).outcome() == Some(Outcome::Won(at.turn()))
}

fn can_complete(at: Position) -> bool {
    at.legal_moves().any(|square| completes(at, square))
}

/// Whether some move leaves a line to complete after every reply.
fn can_fork(at: Position) -> bool {
    let is_forked = |next: Position| {
        next.outcome().is_none() && next.legal_moves().all(|reply| can_complete(after(next, &[reply])))
    };
    at.legal_moves().any(|square| is_forked(after(at, &[square])))
}

/// The empty squares that would give `mark` a whole line.
fn real_threats(at: Position, mark: Mark) -> Squares {
    let fills = |square, mut line: Squares| line.all(|each| each == square || at.mark_at(each) == Some(mark));
    at.empty_squares().filter(|&square| at.size().lines().any(|line| fills(square, line))).collect()
}

fn check_explanation(mistake: &Mistake, solver: &mut Solver, minimax: &mut Minimax) {
    let explanation = solver.explain(mistake);
    let (at, next) = (mistake.position, after(mistake.position, &[mistake.square]));
    for (start, play) in [(at, &explanation.instead), (next, &explanation.follows)] {
        let expected = [Outcome::Won(!start.turn()), Outcome::Draw, Outcome::Won(start.turn())];
        assert_eq!(after(start, play).outcome(), Some(expected[(minimax.result(start) + 1) as usize]));
        for (ply, &square) in play.iter().enumerate() {
            assert!(minimax.right_moves(after(start, &play[..ply])).contains(square), "{mistake:?}");
        }
    }
    assert_eq!(explanation.instead[0], mistake.better);

    let is_missed = matches!(mistake.kind, MissedLine | MissedFork | MissedWin);
    let (start, win) = if is_missed { (at, explanation.instead) } else { (next, explanation.follows) };
    let lengths = match mistake.kind {
        MissedLine | MissedBlock => 1..=1,
        MissedFork | AllowedFork => 3..=3,
        _ => 5..=25,
    };
    assert!(lengths.contains(&win.len()), "{mistake:?}");
    assert_eq!(after(start, &win).outcome(), Some(Outcome::Won(start.turn())));
    let forked = after(start, &win[..win.len().saturating_sub(2)]);
    assert_eq!(explanation.threats, real_threats(forked, start.turn()), "{mistake:?}");
    assert!(explanation.threats.len() >= win.len().min(2), "{mistake:?}");
    assert!(win.iter().rev().take(2).all(|&square| explanation.threats.contains(square)), "{mistake:?}");
}

/// Checks every move of each position, and counts the mistakes of each kind.
fn check_all(positions: impl IntoIterator<Item = Position>) -> BTreeMap<MistakeKind, usize> {
    let (mut solver, mut minimax, mut counts) = (Solver::new(), Minimax::default(), BTreeMap::new());
    for at in positions {
        let right_moves = minimax.right_moves(at);
        for square in at.legal_moves() {
            let (mistakes, accuracy) =
                (solver.review(at, &[square]), solver.accuracy(at, &[square], at.turn()));
            let (is_choice, is_right) = (right_moves != at.legal_moves(), right_moves.contains(square));
            assert_eq!(mistakes.is_empty(), is_right, "{at} {square}");
            assert_eq!(
                (accuracy.choices, accuracy.right),
                (is_choice.into(), (is_choice && is_right).into())
            );
            for mistake in mistakes {
                assert_eq!(
                    (mistake.kind, mistake.right_moves),
                    (minimax.kind(at, square), right_moves),
                    "{at}"
                );
                check_explanation(&mistake, &mut solver, &mut minimax);
                *counts.entry(mistake.kind).or_default() += 1;
            }
        }
    }
    counts
}

#[test]
fn every_mistake_on_3x3_is_explained_truly() {
    let mut positions = Vec::new();
    for first in [Mark::X, Mark::O] {
        each_reachable(Position::new(Size::Three, first), |at| positions.push(at));
    }
    positions.retain(|at| at.outcome().is_none());

    let counts = check_all(positions);

    println!("{counts:?}");
    assert_eq!(counts.len(), 6);
}

/// Minimax can reach the end from ten empty squares. Mistakes of the deeper kinds are rare that late, so the solver
/// picks the positions to include them.
#[test]
fn seeded_mistakes_on_the_larger_boards_are_explained_truly() {
    let mut solver = Solver::new();
    for size in [Size::Four, Size::Five] {
        let mut late_position = |seed: u64| {
            let at = (7 + seed % 4..size.squares().len() as u64)
                .try_fold(Position::new(size, Mark::X), |at, ply| {
                    at.play(Opponent::Easy.choose(at, seed * 32 + ply, &mut solver)?).ok()
                })?;
            let kinds =
                at.legal_moves().flat_map(|square| solver.review(at, &[square])).map(|mistake| mistake.kind);
            kinds.max().map(|deepest| (deepest, at))
        };
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for (kind, at) in (0..sample(100_000) as u64).filter_map(&mut late_position) {
            by_kind.entry(kind).or_default().push(at);
        }

        let counts =
            check_all(by_kind.into_values().flat_map(|positions| positions.into_iter().take(sample(400))));

        println!("{size}: {counts:?}");
        assert!(counts.len() == 6, "{counts:?}");
    }
}

#[test]
fn an_early_mistake_on_5x5_is_explained_by_its_fork() {
    let (mut solver, start) = (Solver::new(), Position::new(Size::Five, Mark::X));
    let played = game("5x-c3-d2-d4-b2-d3-c2-c5-a2");

    let [mistake] = solver.review(start, played.moves())[..] else { panic!("there is one mistake") };

    assert_eq!((mistake.ply, mistake.kind, mistake.right_moves), (4, AllowedFork, squares("a2 c2 e2")));
    let explanation = solver.explain(&mistake);
    assert_eq!((explanation.follows[0], explanation.threats), (square("c2"), squares("a2 e2")));
}

#[test]
fn review_marks_exactly_the_moves_that_change_the_result() {
    let marked = |text| {
        let game = game(text);
        let mistakes =
            Solver::new().review(Position::new(game.position().size(), game.first()), game.moves());
        mistakes.iter().map(|mistake| (mistake.ply, mistake.better)).collect::<Vec<_>>()
    };
    assert_eq!(marked("3x-a1-b2-c3-b1-b3-a3-c1-c2-a2"), []);
    assert_eq!(marked("3x-a1-b2-c3-c1-a3-a2-b3"), [(3, square("b1"))]);
    // O fails to block, X fails to win, and O wins.
    assert_eq!(marked("4x-a1-a2-b1-b2-c1-c2-a4-d2"), [(5, square("d1")), (6, square("d1"))]);
    // X only slows the win with a1, which is no mistake.
    assert_eq!(marked("5x-b2-a5-c3-e1-a1"), [(1, square("c3"))]);
}
