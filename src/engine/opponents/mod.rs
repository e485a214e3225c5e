//! The computer's players.

mod lookahead;

use super::lines::Lines;
use super::random::Random;
use super::{Position, Solver, Square, Squares};

/// A way of choosing moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opponent {
    /// Wins, else blocks, else takes the centre, a corner or what is left, always the first in
    /// reading order. He is made for 3×3, and never sees a fork coming.
    Alden,
    /// A beginner: usually sees its own win, and often misses yours.
    Easy,
    /// Always wins and blocks at once and makes a fork when it can, but does not see yours coming.
    Medium,
    /// Searches a bounded number of positions. It never loses on 3×3, and can on the larger boards.
    Hard,
    /// Plays a best move: it never loses a game that can be held, and wins by the shortest way.
    Perfect,
}

impl Opponent {
    /// The opponent's move, or `None` if the game has ended.
    ///
    /// The same position and `seed` give the same move, whatever `solver` has seen before.
    pub fn choose(self, position: Position, seed: u64, solver: &mut Solver) -> Option<Square> {
        if position.outcome().is_some() {
            return None;
        }
        let (at, mut random) = (Lines::new(position), Random(seed));
        let choices = match self {
            Self::Alden => return alden(position, &at).next(),
            Self::Easy => easy(&at, &mut random),
            Self::Medium => medium(&at, &mut random),
            Self::Hard => lookahead::best_moves(&at),
            Self::Perfect => solver.solve(position).best_moves(),
        };
        random.pick(choices)
    }
}

fn alden(position: Position, at: &Lines) -> Squares {
    let width = position.size().width();
    let centre = Square::at(width / 2, width / 2).bit();
    let corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
        .map(|(right, low)| Square::at(right * (width - 1), low * (width - 1)));
    first_of(at, [at.wins(), at.threats(), centre, Squares::from_iter(corners).0])
}

fn easy(at: &Lines, random: &mut Random) -> Squares {
    let wins = if random.percent(85) { at.wins() } else { 0 };
    let blocks = if random.percent(40) { at.threats() } else { 0 };
    first_of(at, [wins, blocks])
}

fn medium(at: &Lines, random: &mut Random) -> Squares {
    let is_fork = |square: &Square| at.after(square.index()).threats().count_ones() > 1;
    let forks: Squares = Squares(at.empty).filter(is_fork).collect();
    let liked = Squares(at.empty).max_by_key(|square| at.promise(square.index()) + random.below(6) as u32);
    first_of(at, [at.wins(), at.threats(), forks.0, liked.map_or(0, Square::bit)])
}

/// The empty squares of the first set that has any, or else all the empty squares.
fn first_of<const STEPS: usize>(at: &Lines, steps: [u32; STEPS]) -> Squares {
    Squares(steps.into_iter().map(|step| step & at.empty).find(|&step| step != 0).unwrap_or(at.empty))
}
