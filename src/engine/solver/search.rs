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
use crate::engine::geometry::{Counts, bits};
use crate::engine::lines::{Lines, Side};

/// More moves than any side has in a game.
pub const UNLIMITED: u8 = 13;
/// Half the weight of a finished line.
const DANGEROUS: u32 = 8;

pub struct Search {
    table: Table,
}

impl Search {
    pub fn new() -> Self {
        Self { table: Table::new() }
    }

    /// Whether the side to move can force a line within `moves`.
    pub fn mover_wins(&mut self, at: &Lines, moves: u8) -> bool {
        if at.mover.one != 0 || moves < 2 {
            return at.mover.one != 0 && moves > 0;
        }
        let attacker = at.mover.within(moves);
        if attacker.weight() < DANGEROUS {
            return false;
        }
        if at.waiter.one != 0 {
            let threats = at.threats();
            return threats.is_power_of_two() && self.waiter_wins(&at.after(threats.ilog2()), moves - 1);
        }
        if moves == 2 {
            return bits(at.empty_in(at.mover.two)).any(|square| at.after(square).threats().count_ones() > 1);
        }
        if unpaired(at, attacker).weight() < DANGEROUS {
            return false;
        }
        self.remember(at, moves, true, |search, useful| {
            let ranks = at.rate([(attacker.three, 3), (attacker.two, 23), (at.waiter.four, 2)]);
            Choices::new(at, useful, ranks).any(|square| search.waiter_wins(&at.after(square), moves - 1))
        })
    }

    /// Whether the side that has just moved can force a line within `moves` more.
    pub fn waiter_wins(&mut self, at: &Lines, moves: u8) -> bool {
        if at.mover.one != 0 || moves == 0 {
            return false;
        }
        if at.waiter.one != 0 {
            let threats = at.threats();
            return !threats.is_power_of_two() || self.mover_wins(&at.after(threats.ilog2()), moves);
        }
        let attacker = unpaired(at, at.waiter.within(moves));
        let weight = attacker.weight();
        let taken = at.rate([(attacker.four, 1), (attacker.three, 1), (attacker.two, 2)]);
        if weight < DANGEROUS || bits(at.empty).any(|square| weight - taken.get(square) < DANGEROUS) {
            return false;
        }
        self.remember(at, moves, false, |search, useful| {
            let (own, theirs) = (at.mover, attacker);
            let blocks = [(theirs.four, 5), (theirs.three, 2), (theirs.two, 2)];
            let ranks = at.rate(blocks).plus(1, at.rate([(own.four, 1), (own.three, 3), (own.two, 27)]));
            Choices::new(at, useful, ranks).all(|square| search.mover_wins(&at.after(square), moves))
        })
    }

    /// Gives what the table knows, or else what `decide` finds among the squares in open lines.
    fn remember(
        &mut self,
        at: &Lines,
        moves: u8,
        attacker_moves: bool,
        decide: impl FnOnce(&mut Self, u32) -> bool,
    ) -> bool {
        // Squares in no open line are left out, so that games which differ only there share an entry.
        let useful = at.empty_in(at.mover.four | at.waiter.four);
        let key = Key {
            lines: u64::from(at.mover.four) << 32 | u64::from(at.waiter.four),
            squares: useful | u32::from(attacker_moves) << 25 | at.geometry.id() << 26,
        };
        let known = self.table.get(key);
        if moves <= known.too_few || moves >= known.enough {
            return moves >= known.enough;
        }
        let wins = decide(self, useful);
        let had_time = 2 * u32::from(moves) > useful.count_ones();
        let too_few = if had_time { UNLIMITED } else { moves };
        self.table
            .set(key, if wins { Bounds { enough: moves, ..known } } else { Bounds { too_few, ..known } });
        wins
    }
}

/// The attacker's lines that no pair of squares guards.
fn unpaired(at: &Lines, mut attacker: Side) -> Side {
    loop {
        let before = attacker.four;
        for square in bits(at.empty_in(attacker.four)) {
            let lines = at.geometry.through(square) & attacker.four;
            let mut others = bits(at.geometry.in_all(lines) & at.empty & !(1 << square));
            if lines != 0 && others.any(|other| at.geometry.through(other) & attacker.four == lines) {
                attacker = attacker.among(!lines);
            }
        }
        if attacker.four == before {
            return attacker;
        }
    }
}

/// The squares worth trying, best first. They are sorted as they are asked for: the first often decides.
struct Choices<'a> {
    at: &'a Lines,
    /// Each square's rank, above its number.
    ranked: [u16; 25],
    left: usize,
    given: u32,
}

impl<'a> Choices<'a> {
    fn new(at: &'a Lines, squares: u32, ranks: Counts) -> Self {
        let mut ranked = [0; 25];
        for (place, square) in ranked.iter_mut().zip(bits(squares)) {
            *place = (ranks.get(square) << 5 | square) as u16;
        }
        Self { at, ranked, left: squares.count_ones() as usize, given: 0 }
    }
}

impl Iterator for Choices<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let Lines { geometry, mover, waiter, .. } = self.at;
        loop {
            let (place, &best) = self.ranked[..self.left].iter().enumerate().max_by_key(|&(_, rank)| rank)?;
            self.left -= 1;
            self.ranked[place] = self.ranked[self.left];
            let square = u32::from(best) % 32;
            if geometry.in_all(geometry.through(square) & (mover.four | waiter.four)) & self.given == 0 {
                self.given |= 1 << square;
                return Some(square);
            }
        }
    }
}
