//! Perfect's choice among the best moves: those after which the other side is likeliest to go wrong.

use crate::engine::bit_set::SquareSet;
use crate::engine::node::Node;
use crate::engine::random::Random;
use crate::engine::{Position, Solver, Square, Squares};

/// A reply looks natural if it gains no more than this below the most that any does.
const NATURAL_MARGIN: u32 = 2;
/// Up to this is added to each trap's score by chance, so that games vary.
const VARIETY: usize = 30;

pub fn best_trap(position: Position, solver: &mut Solver, random: &mut Random) -> Option<Square> {
    let best_moves = solver.solve(position).best_moves();
    best_moves.0.single().or_else(|| {
        best_moves.max_by_key(|&square| trap_score(position.after(square), solver) + random.below(VARIETY))
    })
}

/// How easily the side to move goes wrong. Mistakes among all replies catch a careless player, and those among
/// the natural ones a careful player. Open lines add a little, since later traps come from them.
fn trap_score(position: Position, solver: &mut Solver) -> usize {
    let values = solver.solve(position);
    let Some(best) = values.best() else { return 0 };
    let is_mistake = |&reply: &Square| values.get(reply).is_some_and(|value| !value.has_result_of(best));
    let percent_wrong = |replies: Squares| 100 * replies.filter(is_mistake).count() / replies.len();
    let node = Node::new(position);
    percent_wrong(position.legal_moves())
        + percent_wrong(natural_replies(&node))
        + node.them.weight() as usize
}

fn natural_replies(node: &Node) -> Squares {
    node.urgent().map(SquareSet::iter).unwrap_or_else(|| {
        let most = node.empty.iter().map(|square| node.gain(square)).max().unwrap_or_default();
        node.empty.iter().filter(|&square| node.gain(square) + NATURAL_MARGIN >= most).collect()
    })
}
