use crate::engine::{Game, ParseError, Position, Square};

/// A game, or a position with any moves after it.
pub struct Line {
    /// The text of `start`, to which moves can be added.
    pub origin: String,
    pub start: Position,
    pub moves: Vec<Square>,
    pub end: Position,
}

impl Line {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        // A hyphen among the rows is a wrong character, and not the start of a move.
        let text = text.trim();
        let last_row = text.rfind('/').unwrap_or(0);
        let (first, moves) = text.split_at(text[last_row..].find('-').map_or(text.len(), |at| last_row + at));
        let parts = moves.split('-').skip(1);
        let parsed = if !first.starts_with(|letter: char| letter.is_ascii_digit()) {
            first.parse::<Position>().map(|start| (start.to_string(), start))
        } else {
            first.parse::<Game>().map(|game| (game.to_string(), game.position()))
        };
        let (origin, start) = parsed?;
        let mut line = Self { origin, start, moves: Vec::new(), end: start };
        for (number, square) in (1..).zip(parts) {
            let refuse = |reason| ParseError::Move { number, reason };
            let square = square.trim().parse().map_err(|_| refuse(None))?;
            line.end = line.end.play(square).map_err(|reason| refuse(Some(reason)))?;
            line.moves.push(square);
        }
        Ok(line)
    }
}
