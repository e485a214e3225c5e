//! A position as the lines that each side can still make, which is all that a search needs.

use super::bit_set::{LineSet, SquareSet};
use super::geometry::{Counts, Geometry};
use super::{Mark, Position, Square};

/// The lines that one side can still make: all of them, and those within so many marks of complete.
#[derive(Clone, Copy, Default)]
pub struct OpenLines {
    pub all: LineSet,
    pub within_3: LineSet,
    pub within_2: LineSet,
    pub within_1: LineSet,
}

impl OpenLines {
    /// Only the lines that are among `lines`.
    pub fn among(self, lines: LineSet) -> Self {
        Self {
            all: self.all & lines,
            within_3: self.within_3 & lines,
            within_2: self.within_2 & lines,
            within_1: self.within_1 & lines,
        }
    }

    pub fn without(self, lines: LineSet) -> Self {
        self.among(LineSet::FULL - lines)
    }

    /// Only the lines that `moves` more marks could complete.
    pub fn within(self, moves: u8) -> Self {
        let by_moves = [LineSet::EMPTY, self.within_1, self.within_2, self.within_3, self.all];
        self.among(by_moves[usize::from(moves.min(4))])
    }

    /// The sum over the lines of 1, 2, 4 or 8, as they lack four marks, three, two or one.
    pub fn weight(self) -> u32 {
        self.all.len() + self.within_3.len() + 2 * self.within_2.len() + 4 * self.within_1.len()
    }

    fn with_mark_on(self, lines: LineSet) -> Self {
        Self {
            all: self.all,
            within_3: self.within_3 | self.all & lines,
            within_2: self.within_2 | self.within_3 & lines,
            within_1: self.within_1 | self.within_2 & lines,
        }
    }
}

/// A game in progress. It has no way to hold a completed line: look at [`Self::wins`] before playing.
#[derive(Clone, Copy)]
pub struct Node {
    pub geometry: &'static Geometry,
    /// The side to move.
    pub us: OpenLines,
    pub them: OpenLines,
    pub empty: SquareSet,
}

impl Node {
    pub fn new(position: Position) -> Self {
        let geometry = Geometry::of(position.size());
        let within_3 = if position.size().win_length() == 3 { geometry.all } else { LineSet::EMPTY };
        let start = OpenLines { all: geometry.all, within_3, ..OpenLines::default() };
        let through = |mark| position.marks(mark).map(|square| geometry.through(square));
        let open_to = |mark: Mark| {
            through(!mark).fold(through(mark).fold(start, OpenLines::with_mark_on), OpenLines::without)
        };
        let turn = position.turn();
        Self { geometry, us: open_to(turn), them: open_to(!turn), empty: position.empty_squares().0 }
    }

    pub fn after(&self, square: Square) -> Self {
        let lines = self.geometry.through(square);
        Self {
            geometry: self.geometry,
            us: self.them.without(lines),
            them: self.us.with_mark_on(lines),
            empty: self.empty - SquareSet::of(square),
        }
    }

    /// The squares that complete a line of ours.
    pub fn wins(&self) -> SquareSet {
        self.empty_in(self.us.within_1)
    }

    /// The squares that would complete a line of theirs.
    pub fn threats(&self) -> SquareSet {
        self.empty_in(self.them.within_1)
    }

    /// The squares that win at once, or else those that must be blocked, if there are any.
    pub fn urgent(&self) -> Option<SquareSet> {
        [self.wins(), self.threats()].into_iter().find(|squares| !squares.is_empty())
    }

    /// Whether playing `square` makes two threats at once.
    pub fn is_fork(&self, square: Square) -> bool {
        self.after(square).threats().len() > 1
    }

    pub fn has_fork(&self) -> bool {
        self.empty_in(self.us.within_2).iter().any(|square| self.is_fork(square))
    }

    pub fn empty_in(&self, lines: LineSet) -> SquareSet {
        self.geometry.in_any(lines) & self.empty
    }

    /// For each square, the points of all the lines through it. A line may earn up to 31.
    pub fn scores(&self, points: [(LineSet, u64); 3]) -> Counts {
        let add = |sum: Counts, &(lines, each): &(LineSet, u64)| sum.plus(each, self.geometry.counts(lines));
        points.iter().fold(Counts::default(), add)
    }

    /// How much a mark on `square` adds to the weight of our lines and takes from theirs.
    pub fn gain(&self, square: Square) -> u32 {
        let lines = self.geometry.through(square);
        self.us.among(lines).weight() + self.them.among(lines).weight()
    }
}
