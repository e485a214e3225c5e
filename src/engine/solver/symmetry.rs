//! The eight ways to turn or reflect a board.

use crate::engine::{Position, Size, Square};

/// Its bits flip the columns, flip the rows, and swap the two.
#[derive(Clone, Copy)]
pub struct Symmetry(u8);

impl Symmetry {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// Those that leave `position` as it is.
    pub fn of(position: Position) -> impl Iterator<Item = Self> {
        Self::all().filter(move |symmetry| symmetry.apply(position) == position)
    }

    pub fn image(self, square: Square, size: Size) -> Square {
        let flip = |bit: u8, place: u8| if self.0 & bit == 0 { place } else { size.width() - 1 - place };
        let column = flip(1, square.column());
        let row = flip(2, square.row());
        if self.0 & 4 == 0 { Square::at(column, row) } else { Square::at(row, column) }
    }

    pub fn apply(self, position: Position) -> Position {
        position.map_squares(|square| self.image(square, position.size()))
    }

    /// The one that takes `position` to the same form as all its turns and reflections.
    pub fn to_canonical(position: Position) -> Self {
        let marks = |image: Position| [image.turn(), !image.turn()].map(|mark| image.marks(mark).0.bits());
        Self::all().min_by_key(|symmetry| marks(symmetry.apply(position))).expect("there are eight")
    }
}
