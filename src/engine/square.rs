//! Squares, and their numbers.
//!
//! Every board sits in the top left corner of one 5×5 layout, so a square means the same on all three:
//!
//! ```text
//!      a  b  c  d  e
//! 1    0  1  2  3  4
//! 2    5  6  7  8  9
//! 3   10 11 12 13 14
//! 4   15 16 17 18 19
//! 5   20 21 22 23 24
//! ```

use std::fmt;

use super::bit_set::SquareSet;

const STRIDE: u8 = 5;

/// A square, written as its column's letter and its row's number from the top: `a1` is top left.
///
/// Squares sort in reading order.
///
/// ```
/// assert_eq!("c1".parse().ok(), noughts::Square::new(2, 0));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The square at `column` and `row`, each counted from 0, if the largest board has it.
    pub const fn new(column: u8, row: u8) -> Option<Self> {
        if column < STRIDE && row < STRIDE { Some(Self::at(column, row)) } else { None }
    }

    /// The column, counted from 0 at the left.
    pub const fn column(self) -> u8 {
        self.0 % STRIDE
    }

    /// The row, counted from 0 at the top.
    pub const fn row(self) -> u8 {
        self.0 / STRIDE
    }

    pub(crate) const fn at(column: u8, row: u8) -> Self {
        Self(row * STRIDE + column)
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of squares, which iterates in reading order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Squares(pub(super) SquareSet);

impl Squares {
    /// Whether `square` is in the set.
    pub const fn contains(self, square: Square) -> bool {
        self.0.contains(square)
    }

    /// Whether the set has no squares.
    pub const fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl Iterator for Squares {
    type Item = Square;

    fn next(&mut self) -> Option<Square> {
        let bits = self.0.bits();
        self.0 = SquareSet::from_bits(bits & bits.checked_sub(1)?);
        Some(Square(bits.trailing_zeros() as u8))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.len() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Squares {}

impl FromIterator<Square> for Squares {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        Self(squares.into_iter().fold(SquareSet::EMPTY, |set, square| set | SquareSet::of(square)))
    }
}

impl fmt::Debug for Squares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
