//! The rules of the game, shared by the server and the browser.

mod game;
mod mark;
mod notation;
mod position;
mod size;
mod square;

pub use game::Game;
pub use mark::Mark;
pub use notation::ParseError;
pub use position::{IllegalMove, Outcome, Position};
pub use size::Size;
pub use square::{Square, Squares};
