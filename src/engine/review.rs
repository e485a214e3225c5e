//! Which moves of a game were mistakes, and why.

use std::cmp::Reverse;
use std::fmt;

use super::{Mark, Position, Solver, Square, Squares, Value, Values};

/// A move that changed the result with best play: from a win to a draw or a loss, or from a draw to a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// The move's place among those reviewed, counted from 0.
    pub ply: usize,
    /// The position before it.
    pub position: Position,
    /// The move.
    pub square: Square,
    /// What went wrong.
    pub kind: MistakeKind,
    /// The value of the move that was played.
    pub played: Value,
    /// A best move.
    pub better: Square,
    /// The value of that move.
    pub best: Value,
    /// Every move that would have kept the result, however long it takes.
    pub right_moves: Squares,
}

/// What went wrong. A mistake has the first of these that applies. It is written as `missed_line`, for example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum MistakeKind {
    /// A line could have been completed.
    MissedLine,
    /// The opponent can now complete a line.
    MissedBlock,
    /// A move would have won by making two threats at once.
    MissedFork,
    /// The opponent can now win by making two threats at once.
    AllowedFork,
    /// A longer win was there.
    MissedWin,
    /// The opponent now has a longer win.
    AllowedWin,
}

/// The play that proves a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// Best play after the mistake, to the end of the game.
    pub follows: Vec<Square>,
    /// Best play in place of the mistake, to the end of the game.
    pub instead: Vec<Square>,
    /// The squares that complete a line in the win that was missed or allowed: at once, or after its fork.
    pub threats: Squares,
}

/// How often one side chose rightly. A move counts only where a mistake was possible.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accuracy {
    /// How many of `choices` kept the result.
    pub right: usize,
    /// How many moves were made where a mistake was possible.
    pub choices: usize,
}

impl Solver {
    /// The mistakes among `moves`, played from `start`. It stops at a move that cannot be played.
    ///
    /// ```
    /// use noughts::{Game, Mark, MistakeKind, Position, Size, Solver};
    ///
    /// let game: Game = "3x-b2-b1".parse()?;
    /// let mistakes = Solver::new().review(Position::new(Size::Three, Mark::X), game.moves());
    /// assert_eq!((mistakes[0].ply, mistakes[0].kind), (1, MistakeKind::AllowedWin));
    /// # Ok::<(), noughts::ParseError>(())
    /// ```
    pub fn review(&mut self, start: Position, moves: &[Square]) -> Vec<Mistake> {
        let mistake = |(ply, (position, square)): (usize, (Position, Square))| {
            let values = self.solve(position);
            let (played, best) = (values.get(square)?, values.best()?);
            (!played.has_result_of(best)).then_some(Mistake {
                ply,
                position,
                square,
                kind: MistakeKind::of(played, best),
                played,
                better: plainest_best_move(position, &values)?,
                best,
                right_moves: values.right_moves(),
            })
        };
        turns(start, moves).enumerate().filter_map(mistake).collect()
    }

    /// The accuracy of `mark` among `moves`, played from `start`.
    pub fn accuracy(&mut self, start: Position, moves: &[Square], mark: Mark) -> Accuracy {
        let mut accuracy = Accuracy::default();
        for (position, square) in turns(start, moves).filter(|(position, _)| position.turn() == mark) {
            let right_moves = self.solve(position).right_moves();
            if right_moves != position.legal_moves() {
                accuracy.choices += 1;
                accuracy.right += usize::from(right_moves.contains(square));
            }
        }
        accuracy
    }

    /// Plays a mistake out, and what should have been played.
    ///
    /// ```
    /// use noughts::{Game, Mark, Position, Size, Solver};
    ///
    /// let mut solver = Solver::new();
    /// let game: Game = "3x-a1-b2-c3-c1".parse()?;
    /// let mistakes = solver.review(Position::new(Size::Three, Mark::X), game.moves());
    /// let explanation = solver.explain(&mistakes[0]);
    /// assert_eq!(explanation.follows[0].to_string(), "a3");
    /// assert_eq!(format!("{:?}", explanation.threats), "{a2, b3}");
    /// # Ok::<(), noughts::ParseError>(())
    /// ```
    pub fn explain(&mut self, mistake: &Mistake) -> Explanation {
        let after = mistake.position.after(mistake.square);
        let follows = self.best_play(after);
        let instead = self.best_play(mistake.position);
        let (start, win) =
            if mistake.kind.is_missed_win() { (mistake.position, &instead) } else { (after, &follows) };
        // The last two moves of a win are a block that is not enough, and the line.
        let forked = win[..win.len().saturating_sub(2)].iter().fold(start, |at, &square| at.after(square));
        let threats = forked.threats(start.turn()).map(|(square, _)| square).collect();
        Explanation { follows, instead, threats }
    }

    fn best_play(&mut self, mut position: Position) -> Vec<Square> {
        let mut moves = Vec::new();
        while let Some(square) = plainest_best_move(position, &self.solve(position)) {
            moves.push(square);
            position = position.after(square);
        }
        moves
    }
}

/// Each move with the position before it, up to the first that cannot be played.
fn turns(start: Position, moves: &[Square]) -> impl Iterator<Item = (Position, Square)> {
    moves.iter().scan(start, |position, &square| {
        let next = position.play(square).ok()?;
        Some((std::mem::replace(position, next), square))
    })
}

/// Of the best moves, the one that a person would expect: a block, or else the one that threatens most, or else
/// the one that leaves the opponent fewest threats to make.
fn plainest_best_move(position: Position, values: &Values) -> Option<Square> {
    let mover = position.turn();
    values.best_moves().min_by_key(|&square| {
        let blocks = position.threats(!mover).any(|(threat, _)| threat == square);
        let after = position.after(square);
        let replies = after.legal_moves().into_iter().map(|reply| after.after(reply).threats(!mover).count());
        (Reverse((blocks, after.threats(mover).count())), replies.sum::<usize>())
    })
}

impl MistakeKind {
    fn of(played: Value, best: Value) -> Self {
        match (played, best) {
            (_, Value::Win(1)) => Self::MissedLine,
            (Value::Loss(2), _) => Self::MissedBlock,
            (_, Value::Win(3)) => Self::MissedFork,
            (Value::Loss(4), _) => Self::AllowedFork,
            (_, Value::Win(_)) => Self::MissedWin,
            _ => Self::AllowedWin,
        }
    }

    /// Whether it is about a win of the mover's, and not one of the opponent's.
    pub fn is_missed_win(self) -> bool {
        matches!(self, Self::MissedLine | Self::MissedFork | Self::MissedWin)
    }
}

impl fmt::Display for MistakeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MissedLine => "missed_line",
            Self::MissedBlock => "missed_block",
            Self::MissedFork => "missed_fork",
            Self::AllowedFork => "allowed_fork",
            Self::MissedWin => "missed_win",
            Self::AllowedWin => "allowed_win",
        })
    }
}
