//! A position as the lines that each side can still make, which is all that a search needs.

use super::geometry::{Counts, Geometry, bits};
use super::{Mark, Position};

/// The lines that one side can still make. Each field holds those that lack at most so many marks.
#[derive(Clone, Copy)]
pub struct Side {
    pub four: u32,
    pub three: u32,
    pub two: u32,
    pub one: u32,
}

impl Side {
    /// Only the lines that are among `lines`.
    pub fn among(self, lines: u32) -> Self {
        Self {
            four: self.four & lines,
            three: self.three & lines,
            two: self.two & lines,
            one: self.one & lines,
        }
    }

    /// Only the lines that `moves` more marks could complete.
    pub fn within(self, moves: u8) -> Self {
        self.among([0, self.one, self.two, self.three, self.four][usize::from(moves.min(4))])
    }

    /// The sum over the lines of 1, 2, 4 or 8, as they lack four marks, three, two or one.
    pub fn weight(self) -> u32 {
        let light = u64::from(self.four) << 32 | u64::from(self.three);
        light.count_ones() + 2 * self.two.count_ones() + 4 * self.one.count_ones()
    }

    fn with_mark_on(self, lines: u32) -> Self {
        Self {
            four: self.four,
            three: self.three | self.four & lines,
            two: self.two | self.three & lines,
            one: self.one | self.two & lines,
        }
    }
}

/// A game in progress. It has no way to hold a completed line: look at [`Self::wins`] before playing.
#[derive(Clone, Copy)]
pub struct Lines {
    pub geometry: &'static Geometry,
    pub mover: Side,
    pub waiter: Side,
    pub empty: u32,
}

impl Lines {
    pub fn new(position: Position) -> Self {
        let (size, turn) = (position.size(), position.turn());
        let geometry = Geometry::of(size);
        let side = |mark: Mark| {
            let three = if size.win_length() == 3 { geometry.all } else { 0 };
            let start = Side { four: geometry.all, three, two: 0, one: 0 };
            let through = |mark| bits(position.marks(mark).0).map(|square| geometry.through(square));
            let blocked = through(!mark).fold(0, |all, lines| all | lines);
            through(mark).fold(start, Side::with_mark_on).among(!blocked)
        };
        Self { geometry, mover: side(turn), waiter: side(!turn), empty: position.empty_squares().0 }
    }

    pub fn after(&self, square: u32) -> Self {
        let lines = self.geometry.through(square);
        Self {
            geometry: self.geometry,
            mover: self.waiter.among(!lines),
            waiter: self.mover.with_mark_on(lines),
            empty: self.empty & !(1 << square),
        }
    }

    /// The squares that complete a line of the side to move.
    pub fn wins(&self) -> u32 {
        self.empty_in(self.mover.one)
    }

    /// The squares that would complete a line of the other side.
    pub fn threats(&self) -> u32 {
        self.empty_in(self.waiter.one)
    }

    pub fn empty_in(&self, lines: u32) -> u32 {
        self.geometry.in_any(lines) & self.empty
    }

    /// For each square, the points of all the lines through it. A line may earn up to 31.
    pub fn rate(&self, points: [(u32, u64); 3]) -> Counts {
        points
            .iter()
            .fold(Counts::default(), |sum, &(lines, each)| sum.plus(each, self.geometry.counts(lines)))
    }

    /// How much a mark on `square` adds to the mover's lines and takes from the other side's.
    pub fn promise(&self, square: u32) -> u32 {
        let lines = self.geometry.through(square);
        self.mover.among(lines).weight() + self.waiter.among(lines).weight()
    }
}
