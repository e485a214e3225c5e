use std::error::Error;
use std::fmt;

use super::{Mark, ParseError, Size, Square, Squares};

/// The marks on a board, and the side to move. Some game reaches every value of this type.
///
/// It is written as its rows from the top, then the side to move: `x.o/.x./... o`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    size: Size,
    turn: Mark,
    /// The squares of the side to move.
    mover: u32,
    /// The squares of the side that moved last, the only one that can have a line.
    waiter: u32,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side made a line.
    Won(Mark),
    /// The squares ran out with no line.
    Draw,
}

/// Why a square cannot be played. Where several apply, the first here is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IllegalMove {
    /// The game has ended.
    GameOver,
    /// The board has no such square.
    OffBoard,
    /// The square has a mark already.
    Taken,
}

impl Position {
    /// The empty board, with `first` to move.
    pub const fn new(size: Size, first: Mark) -> Self {
        Self { size, turn: first, mover: 0, waiter: 0 }
    }

    /// The position with these marks, which must be on the board and apart, if a game can reach it.
    pub(crate) fn from_marks(size: Size, x: Squares, o: Squares, turn: Mark) -> Result<Self, ParseError> {
        let (mover, waiter) = if turn == Mark::X { (x, o) } else { (o, x) };
        if x.len().abs_diff(o.len()) > 1 {
            return Err(ParseError::Unbalanced { x: x.len(), o: o.len() });
        }
        if mover.len() > waiter.len() {
            return Err(ParseError::WrongTurn(turn));
        }
        let position = Self { size, turn, mover: mover.0, waiter: waiter.0 };
        if lines_within(size, mover.0).next().is_some() {
            let both = position.is_won();
            return Err(if both { ParseError::TwoWinners } else { ParseError::PlayedOn(turn) });
        }
        // The last move made every line, so they all share its square.
        if lines_within(size, waiter.0).fold(u32::MAX, |shared, line| shared & line) == 0 {
            return Err(ParseError::SeparateLines(!turn));
        }
        Ok(position)
    }

    /// The board.
    pub const fn size(self) -> Size {
        self.size
    }

    /// The side to move or, once the game has ended, the side that did not move last.
    pub const fn turn(self) -> Mark {
        self.turn
    }

    /// The squares that hold `mark`.
    pub fn marks(self, mark: Mark) -> Squares {
        Squares(if mark == self.turn { self.mover } else { self.waiter })
    }

    /// The mark on `square`, if any.
    pub fn mark_at(self, square: Square) -> Option<Mark> {
        [Mark::X, Mark::O].into_iter().find(|&mark| self.marks(mark).contains(square))
    }

    /// The squares with no mark.
    pub const fn empty_squares(self) -> Squares {
        Squares(self.size.squares().0 & !(self.mover | self.waiter))
    }

    /// The squares that can be played: the empty ones, or none once the game has ended.
    pub fn legal_moves(self) -> Squares {
        if self.is_won() { Squares::default() } else { self.empty_squares() }
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(self) -> Option<Outcome> {
        if self.is_won() {
            Some(Outcome::Won(!self.turn))
        } else {
            self.empty_squares().is_empty().then_some(Outcome::Draw)
        }
    }

    /// Every square of every completed line. One move can complete several.
    pub fn winning_squares(self) -> Squares {
        Squares(lines_within(self.size, self.waiter).fold(0, |all, line| all | line))
    }

    /// Plays `square` for the side to move.
    ///
    /// # Errors
    ///
    /// The game has ended, or the square is off the board or taken.
    pub fn play(self, square: Square) -> Result<Self, IllegalMove> {
        if self.outcome().is_some() {
            Err(IllegalMove::GameOver)
        } else if !self.size.squares().contains(square) {
            Err(IllegalMove::OffBoard)
        } else if !self.empty_squares().contains(square) {
            Err(IllegalMove::Taken)
        } else {
            Ok(self.after(square))
        }
    }

    /// Plays one of [`Self::legal_moves`].
    pub(crate) fn after(self, square: Square) -> Self {
        debug_assert!(self.legal_moves().contains(square));
        Self { size: self.size, turn: !self.turn, mover: self.waiter, waiter: self.mover | square.bit() }
    }

    fn is_won(self) -> bool {
        lines_within(self.size, self.waiter).next().is_some()
    }
}

fn lines_within(size: Size, marks: u32) -> impl Iterator<Item = u32> {
    size.line_bits().iter().copied().filter(move |line| line & !marks == 0)
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GameOver => "the game has ended",
            Self::OffBoard => "the square is not on this board",
            Self::Taken => "the square is taken",
        })
    }
}

impl Error for IllegalMove {}
