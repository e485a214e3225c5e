//! Perfect's choice among the best moves: those after which the other side is likeliest to go wrong.

use crate::engine::bit_set::SquareSet;
use crate::engine::node::Node;
use crate::engine::{Position, Solver, Square, Squares};

/// A reply looks natural if it gains no more than this below the most that any does.
const NATURAL_MARGIN: u32 = 2;

/// A better trap compares greater. Each field decides only between moves that are equal in those above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Trap {
    /// The percentage of the natural replies that are mistakes. This is what catches a careful player.
    natural_mistakes: usize,
    mistakes: usize,
    /// The weight of our open lines, from which later traps come.
    prospects: u32,
}

pub fn best_traps(position: Position, solver: &mut Solver) -> Squares {
    let best_moves = solver.solve(position).best_moves();
    if best_moves.len() == 1 {
        return best_moves;
    }
    let traps: Vec<_> = best_moves.map(|square| (square, trap_in(position.after(square), solver))).collect();
    let best = traps.iter().map(|&(_, trap)| trap).max();
    traps.into_iter().filter(|&(_, trap)| Some(trap) == best).map(|(square, _)| square).collect()
}

/// How easily the side to move goes wrong. `None` if the game has ended.
fn trap_in(position: Position, solver: &mut Solver) -> Option<Trap> {
    let values = solver.solve(position);
    let best = values.best()?;
    let is_mistake = |&reply: &Square| values.get(reply).is_some_and(|value| !value.has_result_of(best));
    let node = Node::new(position);
    let natural = natural_replies(&node);
    Some(Trap {
        natural_mistakes: 100 * natural.filter(is_mistake).count() / natural.len(),
        mistakes: position.legal_moves().filter(is_mistake).count(),
        prospects: node.them.weight(),
    })
}

fn natural_replies(node: &Node) -> Squares {
    node.urgent().map(SquareSet::iter).unwrap_or_else(|| {
        let most = node.empty.iter().map(|square| node.gain(square)).max().unwrap_or_default();
        node.empty.iter().filter(|&square| node.gain(square) + NATURAL_MARGIN >= most).collect()
    })
}
