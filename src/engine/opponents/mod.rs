//! The computer's players.

mod lookahead;
mod traps;

use super::bit_set::SquareSet;
use super::node::Node;
use super::random::Random;
use super::{Position, Solver, Square, Squares};

/// A way of choosing moves.
///
/// ```
/// use noughts::{Opponent, Solver};
///
/// let block = Opponent::Perfect.choose("xx./.o./... o".parse()?, 1, &mut Solver::new());
/// assert_eq!(block, Some("c1".parse()?));
/// # Ok::<(), noughts::ParseError>(())
/// ```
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
    /// Among equal moves, it sets traps.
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
        let node = Node::new(position);
        let mut random = Random(seed);
        let choices = match self {
            Self::Alden => return alden(position, &node).next(),
            Self::Easy => easy(&node, &mut random),
            Self::Medium => medium(&node, &mut random),
            Self::Hard => lookahead::best_moves(&node, &mut random).iter(),
            Self::Perfect => return traps::best_trap(position, solver, &mut random),
        };
        random.pick(choices)
    }
}

fn alden(position: Position, node: &Node) -> Squares {
    let last = position.size().width() - 1;
    let centre = SquareSet::of(Square::at(last.div_ceil(2), last.div_ceil(2)));
    let corners = [(0, 0), (last, 0), (0, last), (last, last)].map(|(column, row)| Square::at(column, row));
    first_of(node, [node.wins(), node.threats(), centre, Squares::from_iter(corners).0])
}

fn easy(node: &Node, random: &mut Random) -> Squares {
    let wins = if random.percent(85) { node.wins() } else { SquareSet::EMPTY };
    let blocks = if random.percent(40) { node.threats() } else { SquareSet::EMPTY };
    first_of(node, [wins, blocks])
}

fn medium(node: &Node, random: &mut Random) -> Squares {
    let forks: Squares = node.empty.iter().filter(|&square| node.is_fork(square)).collect();
    let liked = node.empty.iter().max_by_key(|&square| node.gain(square) + random.below(6) as u32);
    first_of(node, [node.wins(), node.threats(), forks.0, Squares::from_iter(liked).0])
}

/// The empty squares of the first set that has any, or else all the empty squares.
fn first_of<const STEPS: usize>(node: &Node, steps: [SquareSet; STEPS]) -> Squares {
    let choices = steps.into_iter().map(|step| step & node.empty).find(|step| !step.is_empty());
    choices.unwrap_or(node.empty).iter()
}
