//! Hard's search: alpha-beta, one ply deeper each time, until its positions run out.

use crate::engine::Squares;
use crate::engine::geometry::bits;
use crate::engine::lines::Lines;

/// Enough to see to the end of every 3×3 game.
const BUDGET: u32 = 60_000;
/// Above any difference in the weight of lines. Each square left empty adds one, so sooner is better.
const WIN: i32 = 1_000;

/// The moves that score best in the deepest search that finishes.
pub fn best_moves(at: &Lines) -> Squares {
    if let Some(urgent) = [at.wins(), at.threats()].into_iter().find(|&squares| squares != 0) {
        return Squares(urgent);
    }
    let mut budget = BUDGET;
    let searches = (0..at.empty.count_ones()).map_while(|depth| best_at_depth(at, depth, &mut budget));
    Squares(searches.last().unwrap_or(at.empty))
}

fn best_at_depth(at: &Lines, depth: u32, budget: &mut u32) -> Option<u32> {
    let (mut top, mut best) = (-2 * WIN, 0);
    for square in bits(at.empty) {
        // The window opens just below the top score, so that a move which equals it is scored exactly.
        let score = -score(&at.after(square), depth, -2 * WIN, 1 - top, budget)?;
        if score > top {
            (top, best) = (score, 0);
        }
        best |= u32::from(score == top) << square;
    }
    Some(best)
}

/// How good the position is for the side to move, or `None` once the budget is spent.
fn score(at: &Lines, depth: u32, mut floor: i32, ceiling: i32, budget: &mut u32) -> Option<i32> {
    *budget = budget.checked_sub(1)?;
    if at.wins() != 0 {
        return Some(WIN + at.empty.count_ones() as i32);
    }
    // A forced move costs no depth.
    let (moves, depth) = match at.threats() {
        0 if depth == 0 || at.empty == 0 => {
            return Some(at.mover.weight() as i32 - at.waiter.weight() as i32);
        }
        0 => (at.empty, depth - 1),
        threats => (threats, depth),
    };
    for square in bits(moves) {
        floor = floor.max(-score(&at.after(square), depth, -ceiling, -floor, budget)?);
        if floor >= ceiling {
            break;
        }
    }
    Some(floor)
}
