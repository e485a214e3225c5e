use std::error::Error;
use std::fmt;
use std::ops::{BitAnd, BitOr};

use super::bit_set::SquareSet;
use super::{Mark, ParseError, Size, Square, Squares};

/// The marks on a board, and the side to move. Some game reaches every value of this type.
///
/// It is written as its rows from the top, then the side to move: `x.o/.x./... o`.
///
/// ```
/// use noughts::{IllegalMove, Mark, Position};
///
/// let position: Position = "x.o/.x./... o".parse()?;
/// assert_eq!(position.play("c3".parse()?)?.turn(), Mark::X);
/// assert_eq!(position.play("a1".parse()?), Err(IllegalMove::Taken));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    size: Size,
    turn: Mark,
    /// The squares of the side to move.
    us: SquareSet,
    /// The squares of the side that moved last, the only one that can have a line.
    them: SquareSet,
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
        Self { size, turn: first, us: SquareSet::EMPTY, them: SquareSet::EMPTY }
    }

    /// The position with these marks, which must be on the board and apart, if a game can reach it.
    pub(super) fn from_marks(size: Size, x: Squares, o: Squares, turn: Mark) -> Result<Self, ParseError> {
        let (us, them) = if turn == Mark::X { (x, o) } else { (o, x) };
        if x.len().abs_diff(o.len()) > 1 {
            return Err(ParseError::Unbalanced { x: x.len(), o: o.len() });
        }
        if us.len() > them.len() {
            return Err(ParseError::WrongTurn(turn));
        }
        let position = Self { size, turn, us: us.0, them: them.0 };
        if lines_within(size, us.0).next().is_some() {
            let both = position.is_won();
            return Err(if both { ParseError::TwoWinners } else { ParseError::PlayedOn(turn) });
        }
        // The last move made every line, so they all share its square.
        if lines_within(size, them.0).fold(SquareSet::FULL, SquareSet::bitand).is_empty() {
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
        Squares(if mark == self.turn { self.us } else { self.them })
    }

    /// The mark on `square`, if any.
    pub fn mark_at(self, square: Square) -> Option<Mark> {
        [Mark::X, Mark::O].into_iter().find(|&mark| self.marks(mark).contains(square))
    }

    /// The squares with no mark.
    pub const fn empty_squares(self) -> Squares {
        SquareSet::from_bits(self.size.squares().0.bits() & !(self.us.bits() | self.them.bits())).iter()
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

    /// Whether some line has none of the other side's marks, so that `mark` could still fill it.
    pub fn has_open_line(self, mark: Mark) -> bool {
        lines_within(self.size, self.marks(mark).0 | self.empty_squares().0).next().is_some()
    }

    /// Whether every line holds both marks, so that the game can only be drawn.
    ///
    /// ```
    /// let position: noughts::Position = "xox/xoo/ox. x".parse().unwrap();
    /// assert!(position.is_dead() && position.outcome().is_none());
    /// ```
    pub fn is_dead(self) -> bool {
        !self.has_open_line(Mark::X) && !self.has_open_line(Mark::O)
    }

    /// Each line that `mark` needs only one more square for: that square, and the whole line.
    pub fn threats(self, mark: Mark) -> impl Iterator<Item = (Square, Squares)> {
        self.size.line_sets().iter().filter_map(move |&line| {
            let mut lacking = (line - self.marks(mark).0).iter();
            let square =
                lacking.next().filter(|&square| lacking.is_empty() && self.legal_moves().contains(square))?;
            Some((square, line.iter()))
        })
    }

    /// Every square of every completed line. One move can complete several.
    pub fn winning_squares(self) -> Squares {
        lines_within(self.size, self.them).fold(SquareSet::EMPTY, SquareSet::bitor).iter()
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
        Self { size: self.size, turn: !self.turn, us: self.them, them: self.us | SquareSet::of(square) }
    }

    /// The position with each mark on the image of its square.
    pub(super) fn map_squares(self, image: impl Fn(Square) -> Square) -> Self {
        let map = |marks: SquareSet| Squares::from_iter(marks.iter().map(&image)).0;
        Self { us: map(self.us), them: map(self.them), ..self }
    }

    fn is_won(self) -> bool {
        lines_within(self.size, self.them).next().is_some()
    }
}

fn lines_within(size: Size, marks: SquareSet) -> impl Iterator<Item = SquareSet> {
    size.line_sets().iter().copied().filter(move |&line| (line - marks).is_empty())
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
