//! Sets of squares and sets of lines, each held as the bits of one number.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, Sub};

use super::{Square, Squares};

pub type SquareSet = BitSet<Square>;
/// Has one bit for each of [`Size::lines`](super::Size::lines), in their order.
pub type LineSet = BitSet<Line>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Line {}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BitSet<T>(u32, PhantomData<T>);

impl<T: Copy> BitSet<T> {
    pub const EMPTY: Self = Self::from_bits(0);
    pub const FULL: Self = Self::from_bits(u32::MAX);

    pub const fn from_bits(bits: u32) -> Self {
        Self(bits, PhantomData)
    }

    pub const fn bits(self) -> u32 {
        self.0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }
}

impl SquareSet {
    pub const fn of(square: Square) -> Self {
        Self::from_bits(1 << square.index())
    }

    pub const fn contains(self, square: Square) -> bool {
        self.0 & Self::of(square).0 != 0
    }

    /// The set's square, if it has exactly one.
    pub fn single(self) -> Option<Square> {
        self.iter().next().filter(|_| self.0.is_power_of_two())
    }

    pub const fn iter(self) -> Squares {
        Squares(self)
    }
}

impl<T: Copy> Default for BitSet<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $combine:expr) => {
        impl<T: Copy> $name for BitSet<T> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::from_bits($combine(self.0, other.0))
            }
        }
    };
}

operator!(BitAnd, bitand, u32::bitand);
operator!(BitOr, bitor, u32::bitor);
operator!(Sub, sub, |ours: u32, theirs: u32| ours & !theirs);
