//! The eight ways to turn or reflect a board.

use crate::engine::{Position, Size, Square};

/// Its bits flip the columns, flip the rows, and swap the two.
#[derive(Clone, Copy)]
pub struct Symmetry(u8);

impl Symmetry {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub fn image(self, square: Square, size: Size) -> Square {
        let flip = |bit: u8, place: u8| if self.0 & bit == 0 { place } else { size.width() - 1 - place };
        let column = flip(1, square.column());
        let row = flip(2, square.row());
        if self.0 & 4 == 0 { Square::at(column, row) } else { Square::at(row, column) }
    }
}

/// Where `square` goes under each symmetry that leaves the position as it is.
pub fn mirror_images(position: Position, square: Square) -> impl Iterator<Item = Square> {
    let size = position.size();
    let keeps = move |symmetry: &Symmetry| {
        size.squares().all(|from| position.mark_at(from) == position.mark_at(symmetry.image(from, size)))
    };
    Symmetry::all().filter(keeps).map(move |symmetry| symmetry.image(square, size))
}
