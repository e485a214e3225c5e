use std::cmp::Ordering;
use std::fmt;

/// What a move leads to with best play, for whoever makes it: win soonest, lose latest.
///
/// The number counts the plies to the end, this move included. A better value compares greater.
/// It is written `W5`, `D` or `L4`.
///
/// ```
/// use noughts::Value::{Draw, Loss, Win};
///
/// assert!([Loss(2), Loss(4), Draw, Win(5), Win(1)].is_sorted());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The mover wins. `Win(1)` completes a line.
    Win(u8),
    /// Neither side can force a line.
    Draw,
    /// The other side wins.
    Loss(u8),
}

impl Value {
    /// Whether both are wins, both draws or both losses, however long they take.
    pub fn has_result_of(self, other: Self) -> bool {
        self.score().signum() == other.score().signum()
    }

    fn score(self) -> i16 {
        match self {
            Self::Win(plies) => 256 - i16::from(plies),
            Self::Draw => 0,
            Self::Loss(plies) => i16::from(plies) - 256,
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        self.score().cmp(&other.score())
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win(plies) => write!(f, "W{plies}"),
            Self::Draw => f.write_str("D"),
            Self::Loss(plies) => write!(f, "L{plies}"),
        }
    }
}
