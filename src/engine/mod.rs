//! The rules of the game, its solver and its opponents, shared by the server and the browser.

mod bit_set;
mod game;
mod geometry;
mod mark;
mod node;
mod notation;
mod opponents;
mod position;
mod puzzle;
mod random;
mod review;
mod size;
mod solver;
mod square;
mod value;

pub use game::Game;
pub use mark::Mark;
pub use notation::ParseError;
pub use opponents::Opponent;
pub use position::{IllegalMove, Outcome, Position};
pub use puzzle::{Goal, Puzzle};
pub use review::{Accuracy, Explanation, Mistake, MistakeKind};
pub use size::Size;
pub use solver::{Solver, Values};
pub use square::{Square, Squares};
pub use value::Value;
