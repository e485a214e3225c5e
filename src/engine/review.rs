use super::{Position, Solver, Square, Value};

/// A move that changed the result with best play: from a win to a draw or a loss, or from a draw to a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// The move's place among those reviewed, counted from 0.
    pub ply: usize,
    /// The value of the move that was played.
    pub played: Value,
    /// A move that would have kept the result.
    pub better: Square,
    /// The value of that move.
    pub best: Value,
}

impl Solver {
    /// The mistakes among `moves`, played from `start`. It stops at a move that cannot be played.
    ///
    /// ```
    /// use noughts::{Game, Mark, Position, Size, Solver};
    ///
    /// let game: Game = "3x-b2-b1".parse()?;
    /// let mistakes = Solver::new().review(Position::new(Size::Three, Mark::X), game.moves());
    /// assert_eq!(mistakes[0].ply, 1);
    /// # Ok::<(), noughts::ParseError>(())
    /// ```
    pub fn review(&mut self, start: Position, moves: &[Square]) -> Vec<Mistake> {
        let mut position = start;
        let mut mistakes = Vec::new();
        for (ply, &square) in moves.iter().enumerate() {
            let values = self.solve(position);
            let (Some(played), Some(best), Some(better)) =
                (values.get(square), values.best(), values.best_moves().next())
            else {
                break;
            };
            if !played.has_result_of(best) {
                mistakes.push(Mistake { ply, played, better, best });
            }
            position = position.after(square);
        }
        mistakes
    }
}
