//! One question: can the attacker force a line within so many moves of their own?
//!
//! Every answer is exact. The search is small because of four facts:
//!
//! - A threat must be blocked, and two cannot be.
//! - An extra mark never hurts, so a square in no open line is never needed. Nor is one whose open
//!   lines all pass through some other empty square, which does all that it does.
//! - Two squares that lie in just the same lines of the attacker are a pair. The defender answers
//!   either with the other, and those lines are never made.
//! - The defender, always taking the heaviest square, stops lines that weigh less than half of a
//!   finished one (Erdős and Selfridge, 1973).
//!
//! Both sides try their threats first. The ranks only order moves, and were tuned on the slowest openings.

use super::table::{Bounds, Key, Table};
use crate::engine::Square;
use crate::engine::bit_set::SquareSet;
use crate::engine::geometry::Counts;
use crate::engine::node::{Node, OpenLines};

/// More moves than any side has in a game.
pub const UNLIMITED: u8 = 13;
/// Half the weight of a finished line.
const DANGEROUS: u32 = 8;

pub struct Search {
    table: Table,
    /// How many positions have had their moves tried, which chooses the openings to list.
    #[cfg(test)]
    pub searched: u32,
}

impl Search {
    pub fn new() -> Self {
        Self {
            table: Table::new(),
            #[cfg(test)]
            searched: 0,
        }
    }

    /// Whether the side to move can force a line within `moves`.
    pub fn we_win(&mut self, node: &Node, moves: u8) -> bool {
        if !node.us.within_1.is_empty() || moves < 2 {
            return !node.us.within_1.is_empty() && moves > 0;
        }
        let attacker = node.us.within(moves);
        if attacker.weight() < DANGEROUS {
            return false;
        }
        if !node.them.within_1.is_empty() {
            return node.threats().single().is_some_and(|block| self.they_win(&node.after(block), moves - 1));
        }
        if moves == 2 {
            return node.has_fork();
        }
        if unpaired(node, attacker).weight() < DANGEROUS {
            return false;
        }
        self.cached(node, moves, true, |search, useful| {
            let ranks = node.scores([(attacker.within_3, 3), (attacker.within_2, 23), (node.them.all, 2)]);
            MovePicker::new(node, useful, ranks).any(|square| search.they_win(&node.after(square), moves - 1))
        })
    }

    /// Whether the side that has just moved can force a line within `moves` more.
    pub fn they_win(&mut self, node: &Node, moves: u8) -> bool {
        if !node.us.within_1.is_empty() || moves == 0 {
            return false;
        }
        if !node.them.within_1.is_empty() {
            return node.threats().single().is_none_or(|block| self.we_win(&node.after(block), moves));
        }
        let attacker = unpaired(node, node.them.within(moves));
        let weight = attacker.weight();
        let taken = node.scores([(attacker.all, 1), (attacker.within_3, 1), (attacker.within_2, 2)]);
        if weight < DANGEROUS || node.empty.iter().any(|square| weight - taken.get(square) < DANGEROUS) {
            return false;
        }
        self.cached(node, moves, false, |search, useful| {
            let blocks = node.scores([(attacker.all, 5), (attacker.within_3, 2), (attacker.within_2, 2)]);
            let attacks = node.scores([(node.us.all, 1), (node.us.within_3, 3), (node.us.within_2, 27)]);
            let ranks = blocks.plus(1, attacks);
            MovePicker::new(node, useful, ranks).all(|square| search.we_win(&node.after(square), moves))
        })
    }

    /// Gives what the table knows, or else what `decide` finds among the squares in open lines.
    fn cached(
        &mut self,
        node: &Node,
        moves: u8,
        we_attack: bool,
        decide: impl FnOnce(&mut Self, SquareSet) -> bool,
    ) -> bool {
        // Squares in no open line are left out, so that games which differ only there share an entry.
        let useful = node.empty_in(node.us.all | node.them.all);
        let key = Key {
            lines: u64::from(node.us.all.bits()) << 32 | u64::from(node.them.all.bits()),
            squares: useful.bits() | u32::from(we_attack) << 25 | node.geometry.id() << 26,
        };
        let known = self.table.get(key);
        if moves <= known.too_few || moves >= known.enough {
            return moves >= known.enough;
        }
        #[cfg(test)]
        {
            self.searched += 1;
        }
        let wins = decide(self, useful);
        let had_time = 2 * u32::from(moves) > useful.len();
        let too_few = if had_time { UNLIMITED } else { moves };
        self.table
            .set(key, if wins { Bounds { enough: moves, ..known } } else { Bounds { too_few, ..known } });
        wins
    }
}

/// The attacker's lines that no pair of squares guards.
fn unpaired(node: &Node, mut attacker: OpenLines) -> OpenLines {
    loop {
        let before = attacker.all;
        for square in node.empty_in(attacker.all).iter() {
            let lines = node.geometry.through(square) & attacker.all;
            let others = (node.geometry.in_all(lines) & node.empty) - SquareSet::of(square);
            let is_pair = |other| node.geometry.through(other) & attacker.all == lines;
            if !lines.is_empty() && others.iter().any(is_pair) {
                attacker = attacker.without(lines);
            }
        }
        if attacker.all == before {
            return attacker;
        }
    }
}

/// The squares worth trying, best first. They are sorted as they are asked for: the first often decides.
struct MovePicker<'a> {
    node: &'a Node,
    /// Each square's rank, above the five bits of its index.
    ranked: [u16; 25],
    left: usize,
    given: SquareSet,
}

impl<'a> MovePicker<'a> {
    fn new(node: &'a Node, squares: SquareSet, ranks: Counts) -> Self {
        let mut ranked = [0; 25];
        for (place, square) in ranked.iter_mut().zip(squares.iter()) {
            *place = (ranks.get(square) << 5) as u16 | square.index() as u16;
        }
        Self { node, ranked, left: squares.len() as usize, given: SquareSet::EMPTY }
    }
}

impl Iterator for MovePicker<'_> {
    type Item = Square;

    fn next(&mut self) -> Option<Square> {
        let Node { geometry, us, them, .. } = self.node;
        loop {
            let (place, &best) = self.ranked[..self.left].iter().enumerate().max_by_key(|&(_, rank)| rank)?;
            self.left -= 1;
            self.ranked[place] = self.ranked[self.left];
            let square = Square::from_index(usize::from(best) % 32);
            if (geometry.in_all(geometry.through(square) & (us.all | them.all)) & self.given).is_empty() {
                self.given = self.given | SquareSet::of(square);
                return Some(square);
            }
        }
    }
}
