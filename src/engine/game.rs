use std::fmt;

use super::{IllegalMove, Mark, Position, Size, Square};

/// A position together with the moves that led to it from the empty board.
///
/// It is written as the board's width, the mark that opened, and the moves: `3x-b2-a1`.
///
/// ```
/// use noughts::{Game, Mark, Size};
///
/// let game = Game::new(Size::Four, Mark::O).play("b2".parse()?)?;
/// assert_eq!(game.to_string(), "4o-b2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Game {
    first: Mark,
    position: Position,
    moves: [Square; 25],
    plies: u8,
}

impl Game {
    /// A game with no moves yet, which `first` opens.
    pub const fn new(size: Size, first: Mark) -> Self {
        Self { first, position: Position::new(size, first), moves: [Square::at(0, 0); 25], plies: 0 }
    }

    /// The mark that opens.
    pub const fn first(&self) -> Mark {
        self.first
    }

    /// The position after the last move.
    pub const fn position(&self) -> Position {
        self.position
    }

    /// The moves so far, in order.
    pub fn moves(&self) -> &[Square] {
        &self.moves[..usize::from(self.plies)]
    }

    /// The side that makes move number `ply`, counted from 0.
    pub fn mover(&self, ply: usize) -> Mark {
        if ply.is_multiple_of(2) { self.first } else { !self.first }
    }

    /// Plays `square` for the side to move.
    ///
    /// # Errors
    ///
    /// As [`Position::play`].
    pub fn play(mut self, square: Square) -> Result<Self, IllegalMove> {
        self.position = self.position.play(square)?;
        self.moves[usize::from(self.plies)] = square;
        self.plies += 1;
        Ok(self)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({self})")
    }
}
