//! Tic-tac-toe on three boards: 3×3 with three in a row, and 4×4 and 5×5 with four.
//!
//! ```
//! use noughts::{Mark, Outcome, Position};
//!
//! let position: Position = "xx./oo./... x".parse()?;
//! let position = position.play("c1".parse()?)?;
//!
//! assert_eq!(position.outcome(), Some(Outcome::Won(Mark::X)));
//! assert_eq!(position.to_string(), "xxx/oo./... o");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library is the engine of the Noughts site. It has no I/O, clock or entropy, and with
//! `default-features = false` it has no dependencies.

mod engine;
#[doc(hidden)]
pub mod engine_rpc;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use engine::*;

#[cfg(feature = "server")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod server;
