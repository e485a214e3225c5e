//! Squares, positions and games as text. What is printed parses back to the same value.

use std::error::Error;
use std::fmt::{self, Write};
use std::str::FromStr;

use super::bit_set::SquareSet;
use super::{Game, IllegalMove, Mark, Position, Size, Square};

/// Why some text is not a square, a position or a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseError {
    /// Not a letter from `a` to `e` followed by a digit from 1 to 5.
    Square,
    /// The position has this many rows, and no board does.
    RowCount(usize),
    /// A row is not as long as the board is high.
    RowLength {
        /// The row, counted from 1.
        row: usize,
        /// How many squares it has.
        found: usize,
        /// The board that the number of rows gives.
        size: Size,
    },
    /// A square holds this, which is none of `x`, `o` and `.`.
    Character(char),
    /// What follows the rows is not a side.
    Side,
    /// One side has moved more than once in a row.
    Unbalanced {
        /// How many marks X has.
        x: usize,
        /// How many marks O has.
        o: usize,
    },
    /// This side is said to move, but has more marks.
    WrongTurn(Mark),
    /// Both sides have a line.
    TwoWinners,
    /// This side has a line, and the other has moved since.
    PlayedOn(Mark),
    /// This side has lines that no one move could have made.
    SeparateLines(Mark),
    /// The game does not begin with a board and a mark.
    Opening,
    /// One of the game's moves cannot be played.
    Move {
        /// The move, counted from 1.
        number: usize,
        /// Why not, or `None` if it is not a square at all.
        reason: Option<IllegalMove>,
    },
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let &[letter, digit] = text.as_bytes() else { return Err(ParseError::Square) };
        Self::new(letter.to_ascii_lowercase().wrapping_sub(b'a'), digit.wrapping_sub(b'1'))
            .ok_or(ParseError::Square)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(char::from(b'a' + self.column()))?;
        f.write_char(char::from(b'1' + self.row()))
    }
}

/// Takes either letter case, spaces round a `/`, and `…` for three dots. With no side given, the one
/// with fewer marks moves, or X when they are level.
impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.replace('…', "...").split('/').map(str::trim).collect::<Vec<_>>().join("/");
        let (rows, side) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
        let count = rows.split('/').count();
        let size = u8::try_from(count).ok().and_then(Size::new).ok_or(ParseError::RowCount(count))?;

        let mut x = SquareSet::EMPTY;
        let mut o = SquareSet::EMPTY;
        for (row, cells) in (0..).zip(rows.split('/')) {
            if let Some(stray) = cells.chars().find(|&cell| cell != '.' && Mark::from_letter(cell).is_none())
            {
                return Err(ParseError::Character(stray));
            }
            if cells.len() != count {
                return Err(ParseError::RowLength { row: usize::from(row) + 1, found: cells.len(), size });
            }
            for (column, cell) in (0..).zip(cells.chars()) {
                match Mark::from_letter(cell) {
                    Some(Mark::X) => x = x | SquareSet::of(Square::at(column, row)),
                    Some(Mark::O) => o = o | SquareSet::of(Square::at(column, row)),
                    None => {}
                }
            }
        }

        let turn = match side.trim_start() {
            "" if o.len() < x.len() => Mark::O,
            "" => Mark::X,
            side => side.parse().ok().and_then(Mark::from_letter).ok_or(ParseError::Side)?,
        };
        Self::from_marks(size, x.iter(), o.iter(), turn)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for square in self.size().squares() {
            if square.column() == 0 && square.row() > 0 {
                f.write_char('/')?;
            }
            f.write_char(self.mark_at(square).map_or('.', Mark::letter))?;
        }
        write!(f, " {}", self.turn().letter())
    }
}

impl FromStr for Game {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parts = text.trim().split('-');
        let Some(&[width, first]) = parts.next().map(str::as_bytes) else { return Err(ParseError::Opening) };
        let opening = Size::new(width.wrapping_sub(b'0')).zip(Mark::from_letter(first.into()));
        let (size, first) = opening.ok_or(ParseError::Opening)?;
        (1..).zip(parts).try_fold(Self::new(size, first), |game, (number, square)| {
            let square = square.parse().map_err(|_| ParseError::Move { number, reason: None })?;
            game.play(square).map_err(|reason| ParseError::Move { number, reason: Some(reason) })
        })
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.position().size().width(), self.first().letter())?;
        self.moves().iter().try_for_each(|square| write!(f, "-{square}"))
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Square => {
                f.write_str("a square is a letter from a to e and a number from 1 to 5, such as b2")
            }
            Self::RowCount(count) => {
                write!(
                    f,
                    "a position has 3, 4 or 5 rows joined by /, as in x.o/.x./..., and this has {count}"
                )
            }
            Self::RowLength { row, found, size } => {
                let width = size.width();
                write!(f, "each row of a {size} board has {width} squares, and row {row} has {found}")
            }
            Self::Character(stray) if stray.is_ascii_graphic() => {
                write!(f, "a square holds x, o or a dot, not '{stray}'")
            }
            Self::Character(stray) => {
                write!(f, "a square holds x, o or a dot, not U+{:04X}", u32::from(stray))
            }
            Self::Side => f.write_str("only the side to move, x or o, may follow the rows"),
            Self::Unbalanced { x, o } => {
                write!(f, "the sides take turns, so X cannot have {x} marks while O has {o}")
            }
            Self::WrongTurn(mark) => write!(f, "{mark} has more marks, so it is {}'s turn", !mark),
            Self::TwoWinners => f.write_str("both sides have a line, but the first line ends the game"),
            Self::PlayedOn(mark) => write!(f, "{mark} has a line, so {} cannot have moved last", !mark),
            Self::SeparateLines(mark) => {
                write!(f, "{mark} has lines that no single move could have completed")
            }
            Self::Opening => {
                f.write_str("a game begins with its board and the mark that opens, as in 3x-b2-a1")
            }
            Self::Move { number, reason: Some(reason) } => {
                write!(f, "move {number} cannot be played: {reason}")
            }
            Self::Move { number, reason: None } => write!(f, "move {number} is not a square, such as b2"),
        }
    }
}

impl Error for ParseError {}
