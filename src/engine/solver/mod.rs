//! The exact value of every move.

mod openings;
mod search;
mod symmetry;
mod table;

use std::fmt;

use super::node::Node;
use super::{Position, Square, Squares, Value};
use search::{Search, UNLIMITED};
use symmetry::Symmetry;

/// Solves positions on all three boards, exactly, in 4 MiB.
///
/// It remembers what it has proved, which makes later positions faster and never changes an answer.
///
/// ```
/// use noughts::{Solver, Value};
///
/// let values = Solver::new().solve("x../.o./..x o".parse()?);
///
/// assert_eq!(values.best(), Some(Value::Draw));
/// assert_eq!(values.get("c1".parse()?), Some(Value::Loss(4)));
/// # Ok::<(), noughts::ParseError>(())
/// ```
pub struct Solver(Search);

/// The value of each legal move in one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Values([Option<Value>; 25]);

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new() -> Self {
        Self(Search::new())
    }

    /// Values every legal move.
    pub fn solve(&mut self, position: Position) -> Values {
        if !openings::is_opening(position) {
            return self.search(position);
        }
        // A search can be many times slower one way round than another, so it too takes the table's way.
        let symmetry = Symmetry::to_canonical(position);
        let canonical = symmetry.apply(position);
        let values = openings::look_up(canonical).unwrap_or_else(|| self.search(canonical));
        Values(std::array::from_fn(|index| {
            values.get(symmetry.image(Square::from_index(index), position.size()))
        }))
    }

    fn search(&mut self, position: Position) -> Values {
        let mut values = Values([None; 25]);
        let node = Node::new(position);
        let symmetries: Vec<_> = Symmetry::of(position).collect();
        for square in position.legal_moves() {
            let known =
                symmetries.iter().find_map(|symmetry| values.get(symmetry.image(square, position.size())));
            values.0[square.index()] = Some(known.unwrap_or_else(|| self.value(&node, square)));
        }
        values
    }

    fn value(&mut self, node: &Node, square: Square) -> Value {
        if node.wins().contains(square) {
            return Value::Win(1);
        }
        let next = node.after(square);
        if let Some(moves) = fewest(|moves| self.0.we_win(&next, moves)) {
            Value::Loss(2 * moves)
        } else if let Some(moves) = fewest(|moves| self.0.they_win(&next, moves)) {
            Value::Win(2 * moves + 1)
        } else {
            Value::Draw
        }
    }
}

/// The fewest moves that are enough, if any number is.
fn fewest(mut is_enough: impl FnMut(u8) -> bool) -> Option<u8> {
    // Short wins are cheap to find, and one search with no limit then settles most of the rest.
    const SHORT: u8 = 4;
    (1..=SHORT)
        .find(|&moves| is_enough(moves))
        .or_else(|| is_enough(UNLIMITED).then(|| (SHORT + 1..=UNLIMITED).find(|&moves| is_enough(moves)))?)
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

impl Values {
    /// The value of playing `square`, if that is legal.
    pub fn get(&self, square: Square) -> Option<Value> {
        self.0[square.index()]
    }

    /// Each legal move and its value, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Square, Value)> {
        super::Size::Five.squares().filter_map(|square| Some((square, self.get(square)?)))
    }

    /// The position's value, which is that of its best move. A finished game has none.
    pub fn best(&self) -> Option<Value> {
        self.0.into_iter().max().flatten()
    }

    /// The moves that keep the position's result, however long it then takes.
    pub fn right_moves(&self) -> Squares {
        let keeps_result = |value: Value| self.best().is_some_and(|best| value.has_result_of(best));
        self.iter().filter(|&(_, value)| keeps_result(value)).map(|(square, _)| square).collect()
    }

    /// The moves that have the position's value.
    pub fn best_moves(&self) -> Squares {
        let best = self.best();
        self.iter().filter(|&(_, value)| Some(value) == best).map(|(square, _)| square).collect()
    }
}
