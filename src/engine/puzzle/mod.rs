//! Puzzles, found in games between careless players and proved by the solver.

use super::node::Node;
use super::random::Random;
use super::{Game, Mark, Opponent, Position, Size, Solver, Value};

/// Every goal in [`Goal::all`] turns up in far fewer games than this.
const GAMES_TO_TRY: usize = 20_000;
/// A game for each day. `write_the_daily_puzzles` generates it.
const DAILY: &str = include_str!("daily.txt");
const DAYS: usize = 366;

/// What the side to move must do, against the best defence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// Win in this many moves of its own. There is no faster way.
    WinIn(u8),
    /// Find the only move that does not lose.
    Hold,
}

impl Goal {
    /// The goals that a board has puzzles for: the wins from the shortest, then holding.
    pub fn all(size: Size) -> impl Iterator<Item = Self> {
        let longest = if size == Size::Five { 5 } else { 3 };
        (2..=longest).map(Self::WinIn).chain([Self::Hold])
    }
}

/// A position in which the goal can be reached, though not by most moves.
///
/// ```
/// use noughts::{Goal, Puzzle, Size, Solver, Value};
///
/// let mut solver = Solver::new();
/// let puzzle = Puzzle::generate(Size::Three, Goal::WinIn(2), 7, &mut solver).unwrap();
/// assert_eq!(solver.solve(puzzle.game.position()).best(), Some(Value::Win(3)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The game that leads to the position.
    pub game: Game,
    /// What the side to move must do.
    pub goal: Goal,
}

impl Puzzle {
    /// The puzzle that `seed` gives, or `None` if `goal` is not among the board's [`Goal::all`].
    pub fn generate(size: Size, goal: Goal, seed: u64, solver: &mut Solver) -> Option<Self> {
        Goal::all(size).find(|&offered| offered == goal)?;
        let mut random = Random(seed);
        (0..GAMES_TO_TRY).find_map(|_| {
            let game = careless_game(size, &mut random, solver)?;
            is_puzzle(game.position(), goal, solver).then_some(Self { game, goal })
        })
    }

    /// The puzzle for a day, counted from 1 January 1970. The boards take turns, and none comes twice in 366 days.
    pub fn of_the_day(day: u32, solver: &mut Solver) -> Option<Self> {
        let game: Game = DAILY.lines().nth(day as usize % DAYS)?.parse().ok()?;
        let goal = match solver.solve(game.position()).best()? {
            Value::Win(plies) => Goal::WinIn(plies.div_ceil(2)),
            _ => Goal::Hold,
        };
        Some(Self { game, goal })
    }
}

fn careless_game(size: Size, random: &mut Random, solver: &mut Solver) -> Option<Game> {
    // Early 5×5 positions are slow to solve, and give a player little to go on.
    let (fewest, spread) = if size == Size::Three { (2, 4) } else { (6, 7) };
    (0..fewest + random.below(spread)).try_fold(Game::new(size, Mark::X), |game, _| {
        game.play(Opponent::Easy.choose(game.position(), random.next(), solver)?).ok()
    })
}

fn is_puzzle(position: Position, goal: Goal, solver: &mut Solver) -> bool {
    // A move that is plainly forced is no puzzle.
    let node = Node::new(position);
    if position.outcome().is_some() || node.urgent().is_some() {
        return false;
    }
    let values = solver.solve(position);
    let answers = values.best_moves().0.len();
    match goal {
        Goal::WinIn(moves) => {
            values.best() == Some(Value::Win(2 * moves - 1)) && 2 * answers <= node.empty.len()
        }
        Goal::Hold => values.best() == Some(Value::Draw) && answers == 1 && node.empty.len() > 2,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn generate_days() -> String {
        let (mut solver, mut seen, mut seeds) = (Solver::new(), HashSet::new(), 0..);
        let puzzle_for = |day: usize| {
            let size = Size::ALL[day % Size::ALL.len()];
            // 3×3 has too few puzzles of some goals, so a repeat moves on to the next goal.
            let goals: Vec<_> = Goal::all(size).collect();
            let goals = goals.iter().cycle().skip(day / Size::ALL.len());
            let mut puzzles =
                goals.filter_map(|&goal| Puzzle::generate(size, goal, seeds.next()?, &mut solver));
            format!("{}\n", puzzles.find(|puzzle| seen.insert(puzzle.game.position())).unwrap().game)
        };
        (0..DAYS).map(puzzle_for).collect()
    }

    #[test]
    #[ignore = "rewrites the list: cargo test --release --no-default-features --lib write_the_daily -- --ignored"]
    fn write_the_daily_puzzles() {
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine/puzzle/daily.txt"), generate_days())
            .unwrap();
    }

    #[test]
    fn every_daily_puzzle_is_a_puzzle() {
        let mut solver = Solver::new();
        for day in 0..DAYS as u32 {
            let Puzzle { game, goal } = Puzzle::of_the_day(day, &mut solver).unwrap();
            assert!(is_puzzle(game.position(), goal, &mut solver), "{game}");
        }
    }
}
