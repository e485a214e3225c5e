use std::fmt;

use super::bit_set::SquareSet;
use super::{Square, Squares};

/// One of the three boards. The size fixes how many in a row win.
///
/// ```
/// assert_eq!(noughts::Size::Five.win_length(), 4);
/// assert_eq!(noughts::Size::Five.lines().len(), 28);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    /// 3×3, three in a row.
    Three = 3,
    /// 4×4, four in a row.
    Four = 4,
    /// 5×5, four in a row.
    Five = 5,
}

impl Size {
    /// Every board, from the smallest.
    pub const ALL: [Self; 3] = [Self::Three, Self::Four, Self::Five];

    /// The board that is `width` squares across, if there is one.
    pub const fn new(width: u8) -> Option<Self> {
        match width {
            3 => Some(Self::Three),
            4 => Some(Self::Four),
            5 => Some(Self::Five),
            _ => None,
        }
    }

    /// The number of squares across, and down.
    pub const fn width(self) -> u8 {
        self as u8
    }

    /// How many adjacent marks make a line.
    pub const fn win_length(self) -> u8 {
        match self {
            Self::Three => 3,
            Self::Four | Self::Five => 4,
        }
    }

    /// Every square of the board.
    pub const fn squares(self) -> Squares {
        Squares(SquareSet::from_bits(match self {
            Self::Three => 0b00111_00111_00111,
            Self::Four => 0b01111_01111_01111_01111,
            Self::Five => 0b11111_11111_11111_11111_11111,
        }))
    }

    /// Every line that wins on the board.
    pub fn lines(self) -> impl ExactSizeIterator<Item = Squares> {
        self.line_sets().iter().map(|line| line.iter())
    }

    pub(super) const fn line_sets(self) -> &'static [SquareSet] {
        match self {
            Self::Three => &const { find_lines::<8>(Self::Three) },
            Self::Four => &const { find_lines::<10>(Self::Four) },
            Self::Five => &const { find_lines::<28>(Self::Five) },
        }
    }
}

/// Walks from every square in every direction, and keeps the walks that stay on the board.
const fn find_lines<const COUNT: usize>(size: Size) -> [SquareSet; COUNT] {
    const DIRECTIONS: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let width = size.width() as i8;
    let length = size.win_length() as i8;
    let mut lines = [SquareSet::EMPTY; COUNT];
    let mut found = 0;
    let mut walk = 0;
    while walk < width * width * 4 {
        let (across, down) = DIRECTIONS[walk as usize % 4];
        let column = walk / 4 % width;
        let row = walk / 4 / width;
        let last_column = column + across * (length - 1);
        if 0 <= last_column && last_column < width && row + down * (length - 1) < width {
            let mut step = 0;
            while step < length {
                let square = Square::at((column + across * step) as u8, (row + down * step) as u8);
                lines[found] = SquareSet::from_bits(lines[found].bits() | SquareSet::of(square).bits());
                step += 1;
            }
            found += 1;
        }
        walk += 1;
    }
    assert!(found == COUNT);
    lines
}

/// The board as it is written in a sentence, such as `4×4`.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}×{0}", self.width())
    }
}
