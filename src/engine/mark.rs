use std::fmt;
use std::ops::Not;

/// A side. `!mark` is the other one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mark {
    /// Crosses.
    X,
    /// Noughts.
    O,
}

impl Mark {
    /// The mark's letter in notation: `x` or `o`.
    pub const fn letter(self) -> char {
        match self {
            Self::X => 'x',
            Self::O => 'o',
        }
    }

    pub(crate) const fn from_letter(letter: char) -> Option<Self> {
        match letter {
            'x' | 'X' => Some(Self::X),
            'o' | 'O' => Some(Self::O),
            _ => None,
        }
    }
}

impl Not for Mark {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }
}

/// The mark as it is written in a sentence: `X` or `O`.
impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().to_ascii_uppercase().fmt(f)
    }
}
