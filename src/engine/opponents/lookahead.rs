//! Hard's search: alpha-beta, one ply deeper each time, until its positions run out.

use std::cmp::Reverse;

use crate::engine::Square;
use crate::engine::bit_set::SquareSet;
use crate::engine::node::Node;
use crate::engine::random::Random;

/// Just enough to hold the sharpest 5×5 openings.
const BUDGET: u32 = 20_000;
/// Enough for every 3×3 game. Without some hasty moves, nobody could beat Hard on any board.
const HASTY_BUDGET: u32 = 5_000;
const HASTY_PERCENT: usize = 10;
/// Above any difference in the weight of lines. Each square left empty adds one, so sooner is better.
const WIN: i32 = 1_000;

/// The moves that score best in the deepest search that finishes.
pub fn best_moves(node: &Node, random: &mut Random) -> SquareSet {
    if let Some(urgent) = node.urgent() {
        return urgent;
    }
    let mut budget = if random.percent(HASTY_PERCENT) { HASTY_BUDGET } else { BUDGET };
    let searches = (0..node.empty.len()).map_while(|depth| best_at_depth(node, depth, &mut budget));
    searches.last().unwrap_or(node.empty)
}

fn best_at_depth(node: &Node, depth: u32, budget: &mut u32) -> Option<SquareSet> {
    let mut top = -2 * WIN;
    let mut best = SquareSet::EMPTY;
    for square in likeliest_first(node, node.empty) {
        // The window opens just below the top score, so that a move which equals it is scored exactly.
        let score = -negamax(&node.after(square), depth, -2 * WIN, 1 - top, budget)?;
        if score >= top {
            best = SquareSet::of(square) | if score == top { best } else { SquareSet::EMPTY };
            top = score;
        }
    }
    Some(best)
}

/// How good the position is for the side to move, or `None` once the budget is spent.
fn negamax(node: &Node, depth: u32, mut alpha: i32, beta: i32, budget: &mut u32) -> Option<i32> {
    *budget = budget.checked_sub(1)?;
    if !node.wins().is_empty() {
        return Some(WIN + node.empty.len() as i32);
    }
    let (moves, depth) = match node.threats() {
        // A forced move costs no depth.
        threats if !threats.is_empty() => (threats, depth),
        _ if depth > 0 && !node.empty.is_empty() => (node.empty, depth - 1),
        _ if node.has_fork() => return Some(WIN + node.empty.len() as i32 - 2),
        _ => return Some(node.us.weight() as i32 - node.them.weight() as i32),
    };
    for square in likeliest_first(node, moves) {
        alpha = alpha.max(-negamax(&node.after(square), depth, -beta, -alpha, budget)?);
        if alpha >= beta {
            break;
        }
    }
    Some(alpha)
}

/// A good move that comes early cuts the others short, so the budget reaches further.
fn likeliest_first(node: &Node, squares: SquareSet) -> Vec<Square> {
    let mut squares: Vec<_> = squares.iter().collect();
    squares.sort_by_cached_key(|&square| Reverse(node.gain(square)));
    squares
}
